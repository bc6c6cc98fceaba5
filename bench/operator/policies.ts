import type { Autoscaling } from '../../operator/api/autoscaling.js';
import { decide, newHistory } from '../../operator/autoscale/decide.js';
import { highest, type Peaks, withSample } from '../../operator/autoscale/peaks.js';
import type { Policy } from './simulate.js';
import { START } from './trace.js';

export function fixed(replicas: number): Policy {
  return () => replicas;
}

/** The operator's own decision, asked once a second. */
export function myriad(autoscaling: Autoscaling): Policy {
  let history = newHistory(0, START);
  return ({ demand, now }) => {
    ({ history } = decide(autoscaling, demand, now, history));
    return history.replicas;
  };
}

const HPA = { periodSeconds: 15, tolerance: 0.1, scaleDownMs: 300_000, stepPods: 4 };

/**
 * The HorizontalPodAutoscaler's documented rule and default behaviour, on CPU averaged over its period. Its metrics
 * arrive with no delay, which flatters it. Pods that are starting count as idle, and damp a scale-up.
 */
export function horizontalPodAutoscaler(most: number, targetCpu: number): Policy {
  let recommended: Peaks = [];
  let [seconds, busySeconds, readySeconds] = [0, 0, 0];
  return ({ demand: { nodes }, now, replicas }) => {
    busySeconds += nodes.reduce((sum, { cpu }) => sum + cpu, 0);
    readySeconds += nodes.length;
    if (replicas === 0) return 1;
    if (++seconds < HPA.periodSeconds || readySeconds === 0) return replicas;
    const readyRatio = busySeconds / readySeconds / targetCpu;
    [seconds, busySeconds, readySeconds] = [0, 0, 0];

    const ratio = readyRatio > 1 ? Math.max(1, (readyRatio * nodes.length) / replicas) : readyRatio;
    const wanted = Math.abs(ratio - 1) <= HPA.tolerance ? replicas : Math.ceil(readyRatio * nodes.length);
    recommended = withSample(recommended, wanted, now, HPA.scaleDownMs);
    if (wanted > replicas) return Math.min(wanted, most, Math.max(2 * replicas, replicas + HPA.stepPods));
    return Math.max(1, Math.min(replicas, highest(recommended)));
  };
}
