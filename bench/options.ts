import { parseArgs } from 'node:util';
import { parseScale } from '../cli/tpch/generate.js';
import { TPCH_QUERY_NUMBERS } from '../cli/tpch/queries.js';

const ENGINES = ['myriad', 'duckdb', 'mariadb'];

export interface BenchOptions {
  readonly scale: number;
  readonly threads: number;
  /** Warm runs of each query, after its first. */
  readonly runs: number;
  readonly queries: readonly number[];
  readonly seed: number | undefined;
  readonly engines: readonly string[];
  /** How long MariaDB may take over one query. */
  readonly timeLimitSeconds: number;
}

export function parseOptions(args: string[]): BenchOptions {
  const { values } = parseArgs({
    args,
    options: {
      scale: { type: 'string', default: '1' },
      threads: { type: 'string', default: '2' },
      runs: { type: 'string', default: '5' },
      queries: { type: 'string', default: TPCH_QUERY_NUMBERS.join() },
      seed: { type: 'string' },
      engines: { type: 'string', default: ENGINES.join() },
      'time-limit': { type: 'string', default: '60' },
    },
  });
  return {
    scale: parseScale(values.scale),
    threads: wholeNumber('threads', values.threads, 1),
    runs: wholeNumber('runs', values.runs, 1),
    queries: someOf('queries', values.queries, TPCH_QUERY_NUMBERS.map(String)).map(Number),
    seed: values.seed === undefined ? undefined : wholeNumber('seed', values.seed, 0),
    engines: someOf('engines', values.engines, ENGINES),
    timeLimitSeconds: wholeNumber('time-limit', values['time-limit'], 1),
  };
}

function wholeNumber(flag: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${flag} must be a whole number of at least ${least}, not '${text}'`);
}

function someOf(flag: string, list: string, choices: readonly string[]): string[] {
  const chosen = list.split(',');
  if (chosen.every((choice) => choices.includes(choice))) return chosen;
  throw new Error(`--${flag} must be some of ${choices.join()}, not '${list}'`);
}
