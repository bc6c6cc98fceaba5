/** An invented week of a shop's load, second by second from a Monday's midnight in Berlin. */
import { Random } from '../../cli/tpch/random.js';

export const START = Date.parse('2026-01-05T00:00:00+01:00');
export const HOUR = 3600;
export const DAY = 24 * HOUR;

export interface Query {
  readonly arrives: number;
  /** The seconds that it would take on one pod of its own. */
  readonly work: number;
}

/** SELECTs a second: peaks at noon and in the evening, over a quiet night. */
export function onlineLoad(second: number): number {
  const hour = (second % DAY) / HOUR;
  const peak = (at: number, width: number, height: number): number => height * Math.exp(-(((hour - at) / width) ** 2));
  return 300 + peak(12, 3, 5500) + peak(19, 2, 6500);
}

/** Analysts in office hours, dashboards that refresh on the hour, and a batch each night. */
export function analyticQueries(days: number, seed: number): Query[] {
  const random = new Random(seed, 0);
  const queries: Query[] = [];
  const add = (count: number, from: number, during: number, work: [number, number]): void => {
    for (let i = 0; i < count; i++) {
      queries.push({ arrives: from + random.between(0, during), work: random.between(...work) });
    }
  };
  for (let day = 0; day < days; day++) {
    const midnight = day * DAY;
    const isWorkday = day % 7 < 5;
    add(isWorkday ? 900 : 60, midnight + 8 * HOUR, 10 * HOUR, [1, 20]);
    for (let hour = 8; isWorkday && hour < 18; hour++) add(30, midnight + hour * HOUR, 10, [1, 6]);
    add(1500, midnight + HOUR, 2 * HOUR, [10, 80]);
  }
  return queries.sort((a, b) => a.arrives - b.arrives);
}
