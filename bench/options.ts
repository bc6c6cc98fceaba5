import type { Flag, Options } from '../cli/options.js';
import { parseScale } from '../cli/tpch/generate.js';
import { TPCH_QUERY_NUMBERS } from '../cli/tpch/queries.js';

const ENGINES = ['myriad', 'duckdb', 'mariadb'];

export const BENCH_FLAGS = {
  scale: { value: 'N', help: 'The TPC-H scale factor', default: '1' },
  threads: { value: 'N', help: "Myriad's workers, and DuckDB's threads", default: '2' },
  runs: { value: 'N', help: 'Warm runs of each query, after its first', default: '5' },
  queries: { value: 'A,B', help: 'The queries to run', default: TPCH_QUERY_NUMBERS.join() },
  seed: { value: 'N', help: "Draws the queries' literals; without it, the specification's validation values" },
  engines: { value: 'A,B', help: 'Without mariadb, Myriad is standalone', default: ENGINES.join() },
  'time-limit': { value: 'SECONDS', help: 'How long MariaDB may take over one query', default: '60' },
} satisfies Record<string, Flag>;

export interface BenchOptions {
  readonly scale: number;
  readonly threads: number;
  readonly runs: number;
  readonly queries: readonly number[];
  readonly seed: number | undefined;
  readonly engines: readonly string[];
  readonly timeLimitSeconds: number;
}

export function benchOptions(flags: Options<keyof typeof BENCH_FLAGS>): BenchOptions {
  return {
    scale: parseScale(flags.text('scale')),
    threads: flags.integer('threads', 1, 1024),
    runs: flags.integer('runs', 1, 10_000),
    queries: someOf('queries', flags.text('queries'), TPCH_QUERY_NUMBERS.map(String)).map(Number),
    seed: flags.optional('seed') === undefined ? undefined : flags.integer('seed', 0, 2 ** 31 - 1),
    engines: someOf('engines', flags.text('engines'), ENGINES),
    timeLimitSeconds: flags.integer('time-limit', 1, 86_400),
  };
}

function someOf(flag: string, list: string, choices: readonly string[]): string[] {
  const chosen = list.split(',');
  if (chosen.every((choice) => choices.includes(choice))) return chosen;
  throw new Error(`--${flag} must be some of ${choices.join()}, not '${list}'`);
}
