/** The formats of EXPLAIN. */
import { BIGINT, type SqlType } from '../../sql/types.js';
import type { ResultColumn } from '../client.js';
import type { Actuals } from './actuals.js';
import type { Operator } from './operators.js';

export type ExplainFormat = 'table' | 'tree' | 'json';

type Cells = readonly (string | number | null)[];
type ActualsOf = (operator: Operator) => Actuals | undefined;

const TEXT: SqlType = { kind: 'string', collation: 'utf8mb4_general_ci', length: 2 ** 24 };
const TABLE_COLUMNS = [
  'id',
  'select_type',
  'table',
  'partitions',
  'type',
  'possible_keys',
  'key',
  'key_len',
  'ref',
  'rows',
  'filtered',
  'Extra',
];

export function explainColumns(format: ExplainFormat): ResultColumn[] {
  const names = format === 'table' ? TABLE_COLUMNS : ['EXPLAIN'];
  return names.map((name) => ({ name, type: name === 'id' || name === 'rows' ? BIGINT : TEXT, nullable: true }));
}

export function explainRows(format: ExplainFormat, root: Operator, actualsOf: ActualsOf): Cells[] {
  if (format === 'table') return tableRows(root, []);
  return [
    [format === 'tree' ? treeLines(root, actualsOf).join('\n') : JSON.stringify(asJson(root, actualsOf), null, 2)],
  ];
}

function treeLines(operator: Operator, actualsOf: ActualsOf): string[] {
  const { text, inputs, estimatedRows } = operator;
  const actuals = actualsOf(operator);
  const estimate = estimatedRows === undefined ? '' : `  (rows=${Math.round(estimatedRows)})`;
  const spilled = actuals?.spilled
    ? ` spilled=${Math.ceil(actuals.spilled.bytes / 1024)}KiB passes=${actuals.spilled.passes}`
    : '';
  const actual = actuals
    ? `  (actual rows=${actuals.rows} time=${actuals.milliseconds.toFixed(2)}ms memory=${Math.ceil(actuals.memoryBytes / 1024)}KiB${spilled} rows per worker=${actuals.rowsPerWorker.join('/')})`
    : '';
  return [
    `-> ${text}${estimate}${actual}`,
    ...inputs.flatMap((input) => treeLines(input, actualsOf).map((line) => `    ${line}`)),
  ];
}

function asJson(operator: Operator, actualsOf: ActualsOf): object {
  const { text, inputs, slice, place, estimatedRows, table } = operator;
  const actuals = actualsOf(operator);
  return {
    operation: text,
    slice,
    is_exchange: place === 'exchange' || undefined,
    table_name: table?.alias,
    estimated_rows: estimatedRows && Math.round(estimatedRows),
    actual_rows: actuals?.rows,
    actual_ms: actuals?.milliseconds,
    memory_bytes: actuals?.memoryBytes,
    spilled_bytes: actuals?.spilled?.bytes,
    passes: actuals?.spilled?.passes,
    rows_per_worker: actuals?.rowsPerWorker,
    ms_per_worker: actuals?.msPerWorker,
    inputs: inputs.length > 0 ? inputs.map((input) => asJson(input, actualsOf)) : undefined,
  };
}

/** One row for each table scan. `above` names what its slice goes on to do with the rows. */
function tableRows({ text, inputs, slice, place, table, estimatedRows }: Operator, above: readonly string[]): Cells[] {
  const name = /^[^:,(]*/.exec(text.replace(/^Subquery, /, ''))![0].trim();
  if (!table) return inputs.flatMap((input) => tableRows(input, place === 'exchange' ? [name] : [name, ...above]));
  const extra = [
    ...(table.workers > 0 ? [`Parallel scan (${table.workers} workers)`] : []),
    ...(table.isFiltered ? ['Using where'] : []),
    ...above,
  ];
  const own = [
    slice,
    'SIMPLE',
    table.alias,
    null,
    'ALL',
    null,
    null,
    null,
    null,
    estimatedRows!,
    null,
    extra.join('; '),
  ];
  return [own, ...inputs.flatMap((input) => tableRows(input, []))];
}
