import { readFile } from 'node:fs/promises';
import { defineCommand } from '../command.js';
import { answerOf } from '../compare/answers.js';
import type { Outcome } from '../compare/comparer.js';
import { isMode, MODES } from '../compare/modes.js';
import { statementsIn } from '../compare/statements.js';
import { sourceUrlOf } from '../flags/store.js';
import { type Flag, type Options, UsageError } from '../options.js';

const MODE_NAMES = Object.keys(MODES).join(', ');
const FLAGS = {
  source: { value: 'URL', help: 'mysql://user:password@host:port. The same account logs in through the proxy' },
  proxy: { value: 'HOST:PORT', help: 'A running Myriad in front of that source', default: '127.0.0.1:3307' },
  database: { value: 'NAME', help: 'The database that the queries start in' },
  modes: { value: 'A,B', help: `How the engine runs each query: ${MODE_NAMES}`, default: 'auto', repeats: true },
} satisfies Record<string, Flag>;

function describe(outcome: Outcome): string {
  if ('reason' in outcome) return outcome.reason;
  const { sourceMs, runs } = outcome;
  const times = runs.map(({ mode, ms, nodes }) => {
    const where = nodes > 1 ? ` on ${nodes} nodes` : '';
    return `${mode === 'auto' ? 'engine' : mode} ${ms.toFixed(0)} ms${where}`;
  });
  const speedUp = sourceMs / Math.min(...runs.map(({ ms }) => ms));
  return `${speedUp.toFixed(1)}x: source ${sourceMs.toFixed(0)} ms, ${times.join(', ')}`;
}

async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
  const [file, extra] = flags.operands;
  if (file === undefined || extra !== undefined) throw new UsageError('name one file of queries (see --help)');
  const modes = flags.text('modes').split(',');
  if (!modes.every(isMode)) throw new UsageError(`--modes must be among ${MODE_NAMES}`);
  const script = await readFile(file, 'utf8');
  const url = sourceUrlOf(flags) ?? flags.text('source');
  const [source, proxy] = [new URL(url), new URL(url)];
  if (!/^[^/@]+:\d+$/.test(flags.text('proxy'))) throw new UsageError('--proxy must be HOST:PORT');
  proxy.host = flags.text('proxy');

  const [{ createConnection }, { Comparer }] = await Promise.all([
    import('mysql2/promise'),
    import('../compare/comparer.js'),
  ]);
  const options = {
    disableEval: true,
    database: flags.optional('database'),
    charset: 'utf8mb4',
    allowPublicKeyRetrieval: true,
  };
  const direct = await createConnection({ ...options, uri: source.href });
  try {
    const proxied = await createConnection({ ...options, uri: proxy.href });
    try {
      const comparer = await Comparer.over(direct, proxied);
      const counts = new Map<Outcome['kind'], number>();
      const { rows } = await answerOf(direct, 'SELECT @@sql_mode');
      for (const statement of statementsIn(script, rows[0]![0]!)) {
        const outcome = await comparer.run(statement, modes);
        if (!outcome) continue;
        counts.set(outcome.kind, (counts.get(outcome.kind) ?? 0) + 1);
        console.log(`${outcome.kind.padEnd(10)}${statement.name}: ${describe(outcome)}`);
      }
      console.log(`\n${[...counts].map(([kind, count]) => `${count} ${kind}`).join(', ') || 'No queries'}`);
      if (counts.has('different')) process.exitCode = 1;
    } finally {
      proxied.destroy();
    }
  } finally {
    direct.destroy();
  }
}

export default defineCommand({
  summary: 'Check the answers and speed of your own queries against the source',
  usage: 'FILE --source URL [--proxy HOST:PORT] [--database NAME] [--modes A,B]',
  examples: ['myriad compare queries.sql --source mysql://ann:password@localhost:3306 --database shop'],
  flags: FLAGS,
  takesOperands: true,
  run,
});
