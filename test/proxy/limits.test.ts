import { expect, test } from '@jest/globals';
import { FallbackSlots } from '../../proxy/fallback-slots.js';
import { LightShapes } from '../../proxy/light-shapes.js';

const never = new AbortController().signal;

test('fallbacks beyond the cap wait their turn, and one that gives up takes no slot', async () => {
  const slots = new FallbackSlots(1, 5000);
  const killed = new AbortController();
  expect(await slots.acquire(never)).toBe(true);
  const [second, third] = [slots.acquire(killed.signal), slots.acquire(never)];
  killed.abort();
  slots.release();
  expect([await second, await third]).toEqual([false, true]);
});

test('a fallback does not wait for ever', async () => {
  expect(await new FallbackSlots(0, 10).acquire(never)).toBe(false);
});

test('a light shape is forgotten in time, or when there are too many', () => {
  let now = 0;
  const shapes = new LightShapes(() => now);
  for (let i = 0; i <= 10_000; i++) shapes.add(`shape ${i}`);
  expect([shapes.has('shape 0'), shapes.has('shape 1')]).toEqual([false, true]);
  now += 60_000;
  expect(shapes.has('shape 1')).toBe(false);
});
