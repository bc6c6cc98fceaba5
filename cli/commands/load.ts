import { basename } from 'node:path';
import type { LoadRequest } from '../../standalone/import/load-files.js';
import { defineCommand } from '../command.js';
import { type Flag, type Options, UsageError } from '../options.js';
import { ProgressBar } from '../progress-bar.js';

const FLAGS = {
  data: { value: 'DIR', help: 'The data directory, which is created if need be' },
  database: { value: 'NAME', help: 'The database, which is created if need be' },
  table: { value: 'NAME', help: 'Load all the files into this one table' },
  append: { help: 'Add the rows to the table if it exists' },
  replace: { help: 'Replace the table if it exists' },
  types: { value: 'COLUMNS', help: "Some or all columns as in CREATE TABLE; the others' types are inferred" },
  'primary-key': { value: 'A,B', help: 'The columns of the primary key' },
  delimiter: { value: 'TEXT', help: 'What separates fields, such as ; or tab (default: inferred)' },
  'no-quotes': { help: 'Take " for an ordinary character' },
  header: { value: 'yes|no', help: 'Whether the first line has the names (default: inferred)' },
  skip: { value: 'N', help: 'The lines above the header (default: inferred)' },
  'total-row': { value: 'skip|keep', help: 'What to do with a last row that starts with Total' },
  decimal: { value: 'point|comma', help: 'The decimal mark (default: inferred)' },
  'date-order': { value: 'dmy|mdy', help: 'How to read 01/02/2024 (default: inferred)' },
  encoding: { value: 'NAME', help: 'Such as windows-1252 or utf-16le (default: UTF-8)' },
} satisfies Record<string, Flag>;

type LoadOptions = Options<keyof typeof FLAGS>;

function tableNameOf(path: string): string {
  return basename(path)
    .replace(/(?:\.[^.]+?)?(?:\.gz)?$/i, '')
    .replace(/[^\p{L}\p{N}_]+/gu, '_');
}

async function choicesOf(flags: LoadOptions): Promise<Omit<LoadRequest, 'table' | 'paths'>> {
  const { parseColumnList } = await import('../../standalone/define/column-list.js');
  const [existing, other] = (['append', 'replace'] as const).filter((name) => flags.isOn(name));
  if (other) throw new UsageError('give --append or --replace, not both');
  const [header, types] = [flags.choice('header', ['yes', 'no']), flags.optional('types')];
  return {
    existing,
    types: types === undefined ? [] : parseColumnList('--types', types),
    primaryKey:
      flags
        .optional('primary-key')
        ?.split(',')
        .map((name) => name.trim()) ?? [],
    delimiter: flags.optional('delimiter')?.replace(/^(?:tab|\\t)$/, '\t'),
    quote: flags.isOn('no-quotes') ? '' : undefined,
    header: header && header === 'yes',
    skip: flags.optional('skip') === undefined ? undefined : flags.integer('skip', 0, 10_000),
    totalRow: flags.choice('total-row', ['skip', 'keep']),
    decimalMark: flags.choice('decimal', ['point', 'comma']),
    dateOrder: flags.choice('date-order', ['dmy', 'mdy']),
    encoding: flags.optional('encoding'),
  };
}

async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
  const [directory, database] = [flags.text('data'), flags.text('database')];
  if (flags.operands.length === 0) throw new UsageError('name at least one file (see --help)');
  const pathsByTable = new Map<string, string[]>();
  for (const path of flags.operands) {
    const name = flags.optional('table') ?? tableNameOf(path);
    pathsByTable.set(name, [...(pathsByTable.get(name) ?? []), path]);
  }
  const choices = await choicesOf(flags);
  const [{ Store }, { loadFiles }] = await Promise.all([
    import('../../store/store.js'),
    import('../../standalone/import/load-files.js'),
  ]);

  const store = await Store.open(directory);
  try {
    for (const [name, paths] of pathsByTable) {
      const bar = new ProgressBar(`Loading ${database}.${name}`);
      const request = {
        ...choices,
        table: { database, name },
        paths,
        onFraction: (fraction: number) => bar.update(fraction),
      };
      const { schema, rows, notes } = await loadFiles(store, request).catch((thrown: unknown) => {
        bar.abandon();
        throw thrown;
      });
      bar.finish();
      for (const note of notes) console.error(`note: ${note}`);
      const columns = schema.columns.map((column) => `${column.name} ${column.declaredType}`);
      console.log(`${database}.${name}: ${rows} row${rows === 1 ? '' : 's'} (${columns.join(', ')})`);
    }
  } finally {
    await store.close();
  }
}

export default defineCommand({
  summary: 'Load CSV, TSV and Parquet files into standalone tables',
  usage: '--data DIR --database NAME [flags] FILE...',
  notes: "Each file becomes a table with the file's name. CSV and TSV files may be gzipped.",
  examples: [
    'myriad load --data data --database shop orders.csv customers.parquet',
    'myriad load --data data --database shop --table sales --primary-key id 2025.csv.gz 2026.csv.gz',
    "myriad load --data data --database shop --types 'zip char(5), total decimal(9,2)' --date-order dmy orders.csv",
  ],
  flags: FLAGS,
  takesOperands: true,
  run,
});
