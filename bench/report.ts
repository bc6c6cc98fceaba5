import type { ContenderName } from './contender.js';
import type { Measurement, Times } from './measure.js';

interface Column {
  readonly heading: string;
  /** The column is left out unless all of these took part. */
  readonly needs: readonly ContenderName[];
  value(measurement: Measurement): number | undefined;
  format(value: number): string;
}

function time(heading: string, name: ContenderName, run: keyof Times): Column {
  return { heading, needs: [name], value: ({ times }) => times.get(name)?.[run], format: (ms) => ms.toFixed(1) };
}

export function speedUpOver(other: ContenderName, { times }: Measurement): number | undefined {
  const [ours, theirs] = [times.get('Myriad'), times.get(other)];
  return ours && theirs && theirs.warm / ours.warm;
}

function speedUp(heading: string, other: ContenderName): Column {
  return {
    heading,
    needs: ['Myriad', other],
    value: (measurement) => speedUpOver(other, measurement),
    format: (ratio) => `${ratio.toFixed(2)}x`,
  };
}

const COLUMNS = [
  time('Myriad first', 'Myriad', 'first'),
  time('Myriad warm', 'Myriad', 'warm'),
  time('1 worker warm', 'Myriad, 1 worker', 'warm'),
  time('DuckDB first', 'DuckDB', 'first'),
  time('DuckDB warm', 'DuckDB', 'warm'),
  time('MariaDB', 'MariaDB', 'first'),
  speedUp('vs 1 worker', 'Myriad, 1 worker'),
  speedUp('vs DuckDB', 'DuckDB'),
  speedUp('vs MariaDB', 'MariaDB'),
];

/** A Markdown table with a row for each query, and one of geometric means. */
export function timesTable(measurements: readonly Measurement[], contenders: readonly ContenderName[]): string {
  const columns = COLUMNS.filter(({ needs }) => needs.every((name) => contenders.includes(name)));
  const cell = (column: Column, value: number | undefined) => (value === undefined ? '-' : column.format(value));
  return markdownTable([
    ['Query', ...columns.map(({ heading }) => heading)],
    ...measurements.map((row) => [row.query, ...columns.map((column) => cell(column, column.value(row)))]),
    [
      'Geometric mean',
      ...columns.map((column) => cell(column, geometricMean(measurements.flatMap((row) => column.value(row) ?? [])))),
    ],
  ]);
}

export function geometricMean(values: readonly number[]): number | undefined {
  if (values.length === 0) return undefined;
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function markdownTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]!.map((_, at) => Math.max(...rows.map((row) => row[at]!.length)));
  const rule = widths.map((width) => ':'.padStart(width, '-'));
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${row.map((text, at) => text.padStart(widths[at]!)).join(' | ')} |`)
    .join('\n');
}
