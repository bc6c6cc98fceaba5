import { fixed, myriad } from '../../bench/operator/policies.js';
import { simulate } from '../../bench/operator/simulate.js';
import { analyticQueries } from '../../bench/operator/trace.js';
import { parseSpec } from '../../operator/api/spec.js';
import { decide, leastUsefulFirst, newHistory } from '../../operator/autoscale/decide.js';
import type { Demand } from '../../operator/autoscale/store-reports.js';

const NOON = Date.parse('2026-01-05T12:00:00Z');
const IDLE_NODE = { name: 'a', busyWorkers: 0, queries: 0, cpu: 0, cacheBytes: 0, idleMs: 60_000, draining: false };

const policyOf = (autoscaling: object) => parseSpec({ autoscaling: { minReplicas: 0, ...autoscaling } }).autoscaling;

function demand(queued: number, online = {}, nodes: Demand['nodes'] = []): Demand {
  return {
    workloads: { online: { queued: 0, running: 0 }, offline: { queued, running: 0 } },
    nodes,
    online: { selectsPerSecond: 0, unservedPerSecond: 0, ...online },
  };
}

/** Each call lets some seconds pass under one demand, and gives the last decision. */
function autoscaler(autoscaling: object, replicas = 0) {
  const policy = policyOf(autoscaling);
  let history = newHistory(replicas, NOON);
  return (report: Demand | undefined, seconds = 1): [number, string] => {
    for (; ; seconds--) {
      const decision = decide(policy, report, history.at + 1000, history);
      ({ history } = decision);
      if (seconds === 1) return [decision.replicas, decision.reason];
    }
  };
}

test('scales out at once, and in only after demand has stayed lower', () => {
  const after = autoscaler({});
  expect(after(demand(5))).toEqual([3, 'following demand']);
  expect(after(demand(50))).toEqual([4, 'the ceiling']);
  expect(after(demand(1), 119)[0]).toBe(4);
  expect(after(demand(1))[0]).toBe(1);
  expect(after(demand(0), 120)).toEqual([0, 'no demand']);
});

test('wakes for a waiting query, and for an online one that found no engine', () => {
  expect(autoscaler({})(demand(1))[0]).toBe(1);
  expect(autoscaler({})(demand(0, { unservedPerSecond: 0.2 }))[0]).toBe(1);
});

test('keeps a pod whose queries are too short to be seen running', () => {
  expect(autoscaler({}, 1)(demand(0, {}, [{ ...IDLE_NODE, idleMs: 300 }]), 600)[0]).toBe(1);
});

test('adds a pod for one query that saturates those there are, unless it is brief', () => {
  const after = autoscaler({}, 1);
  const saturated = demand(0, {}, [{ ...IDLE_NODE, queries: 1, cpu: 1, idleMs: 0 }]);
  expect(after(saturated, 5)[0]).toBe(1);
  expect(after(saturated, 15)[0]).toBe(2);
});

test('holds still while demand is unknown, and after a failover', () => {
  expect(autoscaler({}, 3)(undefined, 600)).toEqual([3, 'demand is unknown']);
  expect(autoscaler({}, 3)(demand(0), 60)[0]).toBe(3);
});

test("a window's floor and ceiling apply exactly while it is open", () => {
  const after = autoscaler({
    windows: [{ name: 'lunch', start: '12:01', end: '12:02', minReplicas: 6, maxReplicas: 9 }],
  });
  expect(after(demand(0), 59)[0]).toBe(0);
  expect(after(demand(0))).toEqual([6, 'the floor of window lunch']);
  expect(after(demand(99), 59)).toEqual([9, 'the ceiling of window lunch']);
  expect(after(demand(99))).toEqual([4, 'the ceiling']);
});

test('lasting online load takes pods back, even below the floor, and a burst does not', () => {
  const after = autoscaler({ minReplicas: 2, onlineLimits: [{ selectsPerSecond: 1000, maxReplicas: 1 }] });
  const busy = demand(8, { selectsPerSecond: 2000 });
  expect(after(busy, 2)[0]).toBe(4);
  expect(after(busy, 10)).toEqual([1, 'online load is above 1000 SELECTs a second']);
  expect(after(demand(8), 30)[0]).toBe(1);
  expect(after(demand(8), 60)[0]).toBe(4);
});

test('idle pods go first, and of those the coldest', () => {
  const nodes = [
    { ...IDLE_NODE, name: 'busy', queries: 1 },
    { ...IDLE_NODE, name: 'warm', cacheBytes: 9 },
    { ...IDLE_NODE, name: 'leaving', draining: true },
    { ...IDLE_NODE, name: 'cold' },
  ];
  expect(leastUsefulFirst(nodes).map(({ name }) => name)).toEqual(['cold', 'warm', 'busy']);
});

test('over a simulated day it finishes every query, on fewer pods than its ceiling', () => {
  const queries = analyticQueries(1, 1);
  const scaled = simulate(myriad(policyOf({ maxReplicas: 16 })), queries, 1);
  expect(scaled.finished).toBe(queries.length);
  expect(scaled.podHours).toBeLessThan(simulate(fixed(16), queries, 1).podHours);
});
