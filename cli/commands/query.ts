import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ENGINE_FLAGS, engineLimitsOf } from '../engine-flags.js';
import { type Flag, Options, UsageError } from '../options.js';

const USAGE = `Usage: myriad query --data DIR [--database NAME] [flags] 'SQL'

Runs one statement on a standalone data directory that no server is using. With - for SQL, it reads standard input.`;

const FLAGS = {
  data: { value: 'DIR', help: 'The data directory' },
  database: { value: 'NAME', help: 'The default database' },
  format: { value: 'NAME', help: 'table, csv or json', default: 'table' },
  ...ENGINE_FLAGS,
} satisfies Record<string, Flag>;

export const summary = 'Run SQL on standalone tables, and print a table, CSV or JSON';

export async function run(args: string[]): Promise<void> {
  const flags = Options.withOperands(FLAGS, args);
  if (flags.wantsHelp) return console.log(`${USAGE}\n\n${flags.help()}`);
  const [sql, extra] = flags.operands;
  if (sql === undefined || extra !== undefined) throw new UsageError('give one statement, in quotes (see --help)');
  const options = {
    directory: flags.text('data'),
    database: flags.optional('database'),
    format: flags.choice('format', ['table', 'csv', 'json'])!,
    ...engineLimitsOf(flags),
  };
  if (!existsSync(join(options.directory, 'objects'))) {
    throw new Error(`${options.directory} is not a data directory: myriad load makes one`);
  }
  // Loading modules is most of a small query's time, and `require` does it a quarter faster than `import`.
  const { runStatement } = createRequire(import.meta.url)(
    '../query/run-statement.js',
  ) as typeof import('../query/run-statement.js');
  await runStatement(sql === '-' ? await text(process.stdin) : sql, options);
}
