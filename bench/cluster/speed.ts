import type { Connection } from 'mysql2/promise';
import { median, timed } from '../../cli/tpch/timing.js';
import { counter } from '../../test/support/cluster.js';
import type { LocalCluster } from '../../test/support/local-cluster.js';
import { firstDifference } from '../compare.js';
import { readRows } from '../contender.js';
import { geometricMean, markdownTable } from '../report.js';

/** Caches settle, and generated code is optimized, within this many runs. */
const WARM_UPS = 10;

export interface Trial {
  readonly cluster: LocalCluster;
  readonly queries: readonly { readonly name: string; readonly sql: string }[];
  readonly runs: number;
  readonly nodes: number;
}

export async function repeat(times: number, connection: Connection, sql: string): Promise<number[]> {
  const milliseconds: number[] = [];
  while (milliseconds.length < times) milliseconds.push((await timed(() => connection.query(sql))).milliseconds);
  return milliseconds;
}

/** How much a metric of each engine grows for one run of the work. */
async function growth({ cluster, runs }: Trial, metric: string, work: () => Promise<unknown>): Promise<number[]> {
  const before = await cluster.metrics(metric);
  await work();
  return (await cluster.metrics(metric)).map((after, node) => (after - before[node]!) / runs);
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;

/** `LOCAL` and `AUTO` take turns on the same two nodes, so that a noisy moment hits both. */
export async function wallTimes(trial: Trial): Promise<string> {
  const { cluster, queries, runs } = trial;
  await cluster.scaleTo(2);
  const [local, auto] = [await cluster.connect('LOCAL'), await cluster.connect('AUTO')];
  const rows: string[][] = [];
  const ratios: number[] = [];
  for (const { name, sql } of queries) {
    const difference = firstDifference(sql, await readRows(local, sql), await readRows(auto, sql), true);
    if (difference) throw new Error(`${name} on two nodes: ${difference}`);
    for (const connection of [local, auto]) await repeat(WARM_UPS, connection, sql);
    const [one, two]: [number[], number[]] = [[], []];
    const sent = await growth(trial, counter('PQ_exchange_bytes_sent'), async () => {
      while (one.length < runs) {
        one.push(...(await repeat(1, local, sql)));
        two.push(...(await repeat(1, auto, sql)));
      }
    });
    ratios.push(median(one) / median(two));
    rows.push([
      name,
      median(one).toFixed(1),
      median(two).toFixed(1),
      times(ratios.at(-1)!),
      (sum(sent) / 2 ** 20).toFixed(1),
    ]);
  }
  return markdownTable([
    ['Query', 'LOCAL ms', 'AUTO on 2 nodes ms', 'Speed-up', 'MiB exchanged'],
    ...rows,
    ['Geometric mean', '', '', times(geometricMean(ratios)!), ''],
  ]);
}

/** With more nodes than cores, wall time says nothing. The busiest node's CPU time is what it would be bounded by. */
export async function cpuTimes(trial: Trial): Promise<string> {
  const { cluster, queries, runs, nodes } = trial;
  const measureOn = async (count: number, policy: string): Promise<number[][]> => {
    await cluster.scaleTo(count);
    const connection = await cluster.connect(policy);
    const all: number[][] = [];
    for (const { sql } of queries) {
      await repeat(WARM_UPS, connection, sql);
      const seconds = await growth(trial, 'process_cpu_seconds_total', () => repeat(runs, connection, sql));
      all.push(seconds.map((each) => 1000 * each));
    }
    return all;
  };
  const alone = (await measureOn(1, 'LOCAL')).flat();
  const spread = await measureOn(nodes, 'MULTI_NODES');
  const ratios = spread.map((each, i) => alone[i]! / Math.max(...each));
  const cells = (i: number): number[] => [alone[i]!, Math.max(...spread[i]!), sum(spread[i]!)];
  return markdownTable([
    ['Query', '1 node CPU ms', `Busiest of ${nodes} CPU ms`, `All ${nodes} CPU ms`, '1 node / busiest'],
    ...queries.map(({ name }, i) => [name, ...cells(i).map((ms) => ms.toFixed(1)), times(ratios[i]!)]),
    ['Geometric mean', '', '', '', times(geometricMean(ratios)!)],
  ]);
}
