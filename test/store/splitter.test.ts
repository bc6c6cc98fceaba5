import { expect, test } from '@jest/globals';
import { split } from '../../store/splitter.js';

type Span = readonly [first: number, end: number];

function branching(fanOut: number): (span: Span) => Span[] {
  return ([first, end]) => {
    const count = end - first === 1 ? 0 : Math.min(fanOut, end - first);
    const bound = (i: number): number => first + Math.floor(((end - first) * i) / count);
    return Array.from({ length: count }, (_, i) => [bound(i), bound(i + 1)]);
  };
}

test('with 3 workers and 4 branches, the fourth is split again', () => {
  const sizes = split<Span>([0, 64], 3, branching(4)).map(([first, end]) => end - first);
  expect(sizes).toEqual([16, 16, 16, ...Array.from({ length: 16 }, () => 1)]);
});

test.each([2, 3, 16])('with fan-out %i, the parts cover the tree in order and occupy every worker', (fanOut) => {
  for (const leaves of [1, 2, 5, 97, 4096]) {
    for (let workers = 1; workers <= 17; workers++) {
      const parts = split<Span>([0, leaves], workers, branching(fanOut));
      expect([...parts.map(([first]) => first), leaves]).toEqual([0, ...parts.map(([, end]) => end)]);
      expect(parts.length).toBeGreaterThanOrEqual(Math.min(workers, leaves));
    }
  }
});

test.each([2, 3, 5, 7, 12])('%i workers taking parts in turn finish close together', (workers) => {
  const loads = Array.from({ length: workers }, () => 0);
  for (const [first, end] of split<Span>([0, 4096], workers, branching(2))) {
    loads[loads.indexOf(Math.min(...loads))]! += end - first;
  }
  expect(Math.max(...loads)).toBeLessThan((1.15 * 4096) / workers);
});
