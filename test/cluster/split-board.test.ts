import { expect, test } from '@jest/globals';
import { SplitBoard } from '../../engine-node/cluster/query/split-board.js';
import { Dice } from '../support/dice.js';

const nextTurn = () => new Promise<void>((resolve) => setImmediate(resolve));
const alone = { expected: 2, owed: [], takeBack: async () => undefined, pause: nextTurn };

test('a node gets the splits that it has cached before any others', async () => {
  const board = new SplitBoard(6, alone);
  const ask = { warm: Uint8Array.of(0, 1, 0, 0, 1, 0), home: 0, mostCold: 1 };
  expect((await board.claim('a', ask)).splits).toEqual([1, 4]);
  expect((await board.claim('a', ask)).splits).toEqual([0]);
});

test('nodes with the same cache keep to their own parts', async () => {
  const board = new SplitBoard(6, alone);
  const ask = { warm: new Uint8Array(6).fill(1), mostCold: 1 };
  expect((await board.claim('b', { ...ask, home: 0.5 })).splits).toEqual([3, 4, 5]);
  expect((await board.claim('a', { ...ask, home: 0 })).splits).toEqual([0, 1, 2]);
});

test('every split is run exactly once, whoever comes when and steals what', async () => {
  for (let seed = 0; seed < 100; seed++) {
    const dice = new Dice(seed * 7919);
    const [splits, count] = [1 + dice.below(60), 1 + dice.below(6)];
    const queues = Array.from({ length: count }, (): number[] => []);
    const board = new SplitBoard<number>(splits, {
      expected: 1 + dice.below(count),
      owed: [...queues.keys()].filter(() => dice.below(2)),
      takeBack: async (from) =>
        queues[from].length > 1 ? queues[from].splice(1, dice.below(queues[from].length)) : undefined,
      pause: nextTurn,
    });
    const [ran, lasts]: [number[], boolean[]] = [[], []];
    const work = async (queue: number[], node: number) => {
      const ask = { warm: Uint8Array.from({ length: splits }, () => dice.below(2)), home: node / count, mostCold: 4 };
      for (let delay = dice.below(10); delay > 0; delay--) await nextTurn();
      while (queue.push(...(await board.claim(node, ask)).splits) > 0) {
        for (; queue.length > 0; await nextTurn()) {
          ran.push(queue.shift()!);
          lasts.push(board.finish(1));
        }
      }
    };
    await Promise.all(queues.map(work));
    expect(ran.toSorted((a, b) => a - b)).toEqual([...new Array(splits).keys()]);
    expect(lasts.indexOf(true)).toBe(splits - 1);
  }
});
