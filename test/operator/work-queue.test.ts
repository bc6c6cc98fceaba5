import { setImmediate as settle } from 'node:timers/promises';
import { WorkQueue } from '../../operator/kube/work-queue.js';

test('a stuck key holds up no other, runs once at a time, and urgent keys go first', async () => {
  const started: string[] = [];
  let release!: () => void;
  const stuck = new Promise<void>((resolve) => (release = resolve));
  const work = async (key: string) => {
    started.push(key);
    if (key === 'stuck') await stuck;
  };
  const queue = new WorkQueue(work, 2, new AbortController().signal);
  queue.add('stuck');
  await settle();
  for (const key of ['stuck', 'a', 'stuck', 'a']) queue.add(key);
  queue.add('b', { isUrgent: true });
  await settle();
  expect(started).toEqual(['stuck', 'b', 'a']);
  release();
  await settle();
  expect(started).toEqual(['stuck', 'b', 'a', 'stuck']);
});

test('an urgent key does not wait for room', async () => {
  const started: string[] = [];
  const queue = new WorkQueue((key) => new Promise(() => started.push(key)), 1, new AbortController().signal);
  for (const key of ['stuck', 'waiting']) queue.add(key);
  await settle();
  queue.add('urgent', { isUrgent: true });
  await settle();
  expect(started).toEqual(['stuck', 'urgent']);
});

test('a key that fails is tried again', async () => {
  let tries = 0;
  await new Promise<void>((resolve) => {
    const work = async () => (++tries < 3 ? Promise.reject(new Error('not yet')) : resolve());
    new WorkQueue(work, 1, new AbortController().signal).add('key');
  });
  expect(tries).toBe(3);
});
