import { expect, test } from '@jest/globals';
import { checkGuess, LightShapes } from '../../proxy/light-shapes.js';
import { Slots } from '../../service/slots.js';

test('fallbacks beyond the cap wait their turn, and one that gives up takes no slot', async () => {
  const slots = new Slots(1);
  const killed = new AbortController();
  expect(await slots.acquire(5000)).toBe(true);
  const [second, third] = [slots.acquire(5000, killed.signal), slots.acquire(5000)];
  killed.abort();
  slots.release();
  expect([await second, await third]).toEqual([false, true]);
});

test('a fallback does not wait for ever', async () => {
  expect(await new Slots(0).acquire(10)).toBe(false);
});

test("the source keeps a shape that is only just heavy while it leads the engine's best time", () => {
  const shapes = new LightShapes(() => 0);
  const guessesAfter = (...sourceTimes: number[]) => {
    for (let i = 0; i < 32; i++) shapes.note('shape', { verdict: 1, certain: false, engineMs: i === 5 ? 3 : 50 });
    for (const ms of sourceTimes) checkGuess(shapes.recall('shape', true)!, ms);
    return shapes.recall('shape', true) !== undefined;
  };
  expect([guessesAfter(4), guessesAfter(1, 1, 1, 6, 1), guessesAfter(1, 1, 30)]).toEqual([false, true, false]);
});

test('a light shape is forgotten in time, or when there are too many', () => {
  let now = 0;
  const shapes = new LightShapes(() => now);
  for (let i = 0; i <= 10_000; i++) shapes.note(`shape ${i}`, { verdict: i, certain: true });
  expect([shapes.recall('shape 0', true), shapes.recall('shape 1', true)?.verdict]).toEqual([undefined, 1]);
  now += 60_000;
  expect(shapes.recall('shape 1', true)).toBeUndefined();
});
