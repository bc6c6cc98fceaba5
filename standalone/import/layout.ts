import { MyriadError } from '../../sql/errors.js';
import { BAR_SEPARATED } from '../delimited-table.js';
import { RecordScanner, type TextFormat } from '../rows/record-scanner.js';
import { isValue, MISSING } from './column-profile.js';

export interface LayoutChoices {
  readonly delimiter?: string;
  readonly quote?: string;
  readonly header?: boolean;
  /** Lines above the header. */
  readonly skip?: number;
}

/** Where the table is in a text file, and how its fields are separated. */
export interface Layout {
  readonly format: TextFormat;
  readonly header: readonly string[] | undefined;
  /** Of the header, or else of the first row. */
  readonly firstLine: number;
  readonly titleLines: number;
  /** The first rows, without blank ones. */
  readonly rows: readonly (readonly string[])[];
}

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

/** Of two that split the lines equally well the earlier wins, since commas also occur in numbers and names. */
const DELIMITERS = ['\t', ';', '|', ','];
const QUOTE = 0x22;
const SAMPLE_ROWS = 200;
const MOST_TITLE_ROWS = 10;

const filled = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length;

/** Up to the first malformed record, which a wrong delimiter causes and a real read reports. */
function sampleRows(start: Uint8Array, isWhole: boolean, format: TextFormat, skip: number): Row[] {
  const rows: Row[] = [];
  const scanner = new RecordScanner('', format, (fields) => {
    if (rows.length >= SAMPLE_ROWS || fields.line <= skip) return;
    const row = { line: fields.line, cells: Array.from({ length: fields.count }, (_, i) => fields.text(i)) };
    if (filled(row) > 0) rows.push(row);
  });
  try {
    scanner.push(start);
    if (isWhole) scanner.finish();
  } catch (thrown) {
    if (!(thrown instanceof MyriadError)) throw thrown;
  }
  return rows;
}

function commonWidth(rows: readonly Row[]): { width: number; rows: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width = 0, count = 0] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [];
  return { width, rows: count };
}

/** A title is a comment, or a short line of words above a table. */
function countTitleRows(rows: readonly Row[]): number {
  const fullest = Math.max(...rows.map(filled));
  const isTitle = (row: Row, at: number): boolean => {
    const [first = '', next] = [row.cells[0], rows[at + 1]];
    if (!next || filled(row) === fullest || isValue(first)) return false;
    if (/^#\s/.test(first) || (filled(row) === 1 && first !== '')) return true;
    if (filled(row) > fullest / 2) return false;
    // Several cells may be a header that lacks some names, unless a blank line or a real header follows.
    return next.line > row.line + 1 || (row.cells.length < fullest && namesValues(next, rows.slice(at + 2)));
  };
  return Math.max(
    0,
    rows.slice(0, MOST_TITLE_ROWS + 1).findIndex((row, at) => !isTitle(row, at)),
  );
}

/** Whether a row has words above the numbers or dates of later rows. */
function namesValues({ cells }: Row, later: readonly Row[]): boolean {
  const hasValues = (field: number): boolean => {
    const present = later.map((row) => row.cells[field] ?? '').filter((cell) => !MISSING.test(cell.trim()));
    return present.filter(isValue).length * 2 > present.length;
  };
  return cells.some((cell, field) => !MISSING.test(cell.trim()) && !isValue(cell) && hasValues(field));
}

function startsWithHeader(path: string, rows: readonly Row[]): boolean {
  const [first, second] = rows as [Row, ...Row[]];
  const ask = ({ line }: Row, problem: string): never => {
    throw new MyriadError('badValue', `${path}: line ${line}: ${problem}`);
  };
  const value = first.cells.find(isValue);
  if (value !== undefined && !namesValues(first, rows.slice(1))) {
    ask(first, `with '${value}' in it, this may be a header or a row: give --header yes or no`);
  }
  if (second && filled(second) > 1 && !second.cells.some(isValue) && namesValues(second, rows.slice(2))) {
    ask(
      second,
      `this looks like a second header: give --skip ${second.line - 1} if it has the names, --header yes if it is a row, or remove it`,
    );
  }
  return true;
}

/** Judges from the start of a file. */
export function layoutOf(path: string, start: Uint8Array, isWhole: boolean, choices: LayoutChoices): Layout {
  const isGenerated = /\.tbl(\.gz)?$/i.test(path);
  const quote = choices.quote ?? (isGenerated ? BAR_SEPARATED.quote : '"');
  const given = choices.delimiter ?? (isGenerated ? BAR_SEPARATED.delimiter : undefined);
  const candidates = (given === undefined ? DELIMITERS : [given]).map((delimiter) => {
    const format = { delimiter, quote, nulls: ['', ...BAR_SEPARATED.nulls] };
    const rows = sampleRows(start, isWhole, format, choices.skip ?? 0);
    const common = commonWidth(rows);
    // A file of one column may have the delimiter in most values, but not in its header.
    const isTable = common.width > 1 && common.rows * 2 >= rows.length;
    return { format, rows, score: isTable ? common.rows : 0 };
  });
  const best = candidates.toSorted((a, b) => b.score - a.score)[0]!;
  const byName = candidates.find(({ format }) => format.delimiter === (/\.tsv(\.gz)?$/i.test(path) ? '\t' : ','));
  const { format, rows: all } = best.score > 0 ? best : (byName ?? best);
  const titleLines = choices.skip === undefined && all.length > 0 ? countTitleRows(all) : 0;
  const rows = all.slice(titleLines);
  const [first] = rows;
  if (!first) {
    const problem = start.includes(QUOTE) ? 'it has no rows, or its first has a quote out of place' : 'it has no rows';
    throw new MyriadError('badValue', `${path}: ${problem}`);
  }

  const hasHeader = choices.header ?? (!isGenerated && startsWithHeader(path, rows));
  const padded = hasHeader && first.cells.length > 1 && first.cells.slice(1).every((cell) => /^ | $|^$/.test(cell));
  const unquoted = sampleRows(start, isWhole, { ...format, quote: '' }, first.line)[0]?.cells ?? [];
  const quotedEmptyIsNull = quote !== '' && unquoted.length > 0 && quotesValues(unquoted, quote);
  return {
    format: { ...format, padded, quotedEmptyIsNull },
    header: hasHeader ? first.cells : undefined,
    firstLine: first.line,
    titleLines,
    rows: rows.slice(hasHeader ? 1 : 0).map(({ cells }) => cells),
  };
}

/** Whether even numbers and dates are quoted, which a writer does only when it quotes everything. */
function quotesValues(rawCells: readonly string[], quote: string): boolean {
  const isQuoted = (cell: string): boolean => cell.startsWith(quote) && cell.endsWith(quote);
  return (
    rawCells.some((cell) => isQuoted(cell) && isValue(cell.slice(1, -1))) &&
    !rawCells.some((cell) => cell === '' || isValue(cell))
  );
}
