import { expect, test } from '@jest/globals';
import { Grants } from '../../engine-node/leader/grants.js';
import { defaultSettings } from '../../sql/settings.js';

const WORKERS = 4;
const never = new AbortController().signal;

function ask(grants, changes = {}, { workload = 'online', isShort = false, signal = never } = {}) {
  const settings = { ...defaultSettings('offline', WORKERS), max_parallel_workers: WORKERS, ...changes };
  return grants.request({ settings, workload, isShort }, signal);
}

test('online work goes before offline work that came first', async () => {
  const grants = new Grants(WORKERS);
  const running = await ask(grants);
  const order: string[] = [];
  const waiting = ['offline', 'online', 'offline', 'online'].map(async (workload, i) => {
    const grant = await ask(grants, {}, { workload });
    order.push(`${workload} ${i}`);
    grant.release();
  });
  running.release();
  await Promise.all(waiting);
  expect(order).toEqual(['online 1', 'online 3', 'offline 0', 'offline 2']);
});

test('a short query passes long ones', async () => {
  const grants = new Grants(WORKERS);
  const running = await ask(grants);
  const long = ask(grants);
  expect(
    await Promise.race([long.then(() => 'long'), ask(grants, {}, { isShort: true }).then((grant) => grant.release())]),
  ).toBeUndefined();
  running.release();
  expect((await long).degree).toBe(WORKERS);
});

test('AUTO lowers the degree under load, and TYPICAL does not', async () => {
  const grants = new Grants(WORKERS);
  const degreeOf = async (policy, degree) =>
    (await ask(grants, { parallel_degree_policy: policy, max_parallel_degree: degree, max_parallel_workers: 99 }))
      .degree;
  expect([
    await degreeOf('AUTO', 1),
    await degreeOf('AUTO', 4),
    await degreeOf('AUTO', 4),
    await degreeOf('TYPICAL', 4),
  ]).toEqual([1, 3, 1, 4]);
});

test('memory is granted in shares', async () => {
  const grants = new Grants(WORKERS);
  const roomy = { max_parallel_workers: 99, pq_max_queuing_time: 1 };
  expect((await ask(grants, { ...roomy, pdq_priority: 60 })).memoryShare).toBe(0.6);
  expect((await ask(grants, roomy)).memoryShare).toBe(0.4);
  await expect(ask(grants, { ...roomy, pdq_priority: 60 })).rejects.toThrow('no memory became free');
  expect(grants.refusals.PQ_refused_over_memory_soft_limit).toBe(1);
});

test('a full queue and a long wait are refused and counted', async () => {
  const grants = new Grants(WORKERS);
  await ask(grants);
  const waiting = ask(grants, { pq_max_queuing_time: 1 });
  await expect(ask(grants, { queuing_parallel_degree_limit: WORKERS })).rejects.toThrow(
    'queuing_parallel_degree_limit',
  );
  await expect(waiting).rejects.toThrow('pq_max_queuing_time');
  expect(grants.refusals).toMatchObject({ PQ_refused_over_total_workers: 1, PQ_refused_over_max_queuing_time: 1 });
});

test('a query that is cancelled while it waits gives up its place', async () => {
  const grants = new Grants(WORKERS);
  await ask(grants, { max_parallel_degree: 3 });
  const abort = new AbortController();
  const [cancelled, behind] = [ask(grants, {}, { signal: abort.signal }), ask(grants, { max_parallel_degree: 1 })];
  abort.abort(new Error('killed'));
  await expect(cancelled).rejects.toThrow('killed');
  expect((await behind).degree).toBe(1);
});
