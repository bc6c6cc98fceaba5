// Prints what each way of scaling makes of one simulated week: node dist/bench/operator/week.js
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { parseSpec } from '../../operator/api/spec.js';
import { fixed, horizontalPodAutoscaler, myriad } from './policies.js';
import { simulate, STARTUP_SECONDS } from './simulate.js';
import { analyticQueries } from './trace.js';

const DAYS = 7;
const example = parse(readFileSync(new URL('../../../examples/off-peak.yaml', import.meta.url), 'utf8'));
const policies = {
  'Fixed, 4': fixed(4),
  'Fixed, 16': fixed(16),
  'HPA, 1 to 16, 70% CPU': horizontalPodAutoscaler(16, 0.7),
  'Myriad, 1 to 16': myriad(parseSpec({ autoscaling: { maxReplicas: 16 } }).autoscaling),
  'Myriad, off-peak.yaml': myriad(parseSpec(example.spec).autoscaling),
};

const queries = analyticQueries(DAYS, 1);
console.log(`Simulated: ${DAYS} days, ${queries.length} analytic queries, ${STARTUP_SECONDS} s for a pod to start\n`);
console.log('| Scaling | Pod-hours | Of them at online peaks | p95 wait, s | Unfinished |\n|---|---|---|---|---|');
for (const [name, policy] of Object.entries(policies)) {
  const { podHours, peakPodHours, p95WaitSeconds, finished } = simulate(policy, queries, DAYS);
  const figures = [podHours, peakPodHours, p95WaitSeconds, queries.length - finished].map(Math.round);
  console.log(`| ${name} | ${figures.join(' | ')} |`);
}
