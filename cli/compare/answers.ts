import type { Connection, RowDataPacket } from 'mysql2/promise';

/** One character for each byte on the wire, so that equal strings are equal bytes. */
export type Cell = string | null;

export interface Answer {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface TypedAnswer extends Answer {
  readonly types: readonly number[];
}

export async function answerOf(connection: Connection, sql: string): Promise<Answer> {
  const { columns, rows } = await typedAnswerOf(connection, sql);
  return { columns, rows };
}

/** With the protocol's code for each column's type. */
export async function typedAnswerOf(connection: Connection, sql: string): Promise<TypedAnswer> {
  const [rows, fields] = await connection.query<RowDataPacket[][]>({
    sql,
    rowsAsArray: true,
    typeCast: (field) => field.buffer()?.toString('latin1') ?? null,
  });
  return {
    columns: fields.map(({ name }) => name),
    rows: rows as unknown as Cell[][],
    types: fields.map(({ columnType }) => columnType!),
  };
}

/** An answer that `toEqual` can compare with another server's. */
export async function comparableAnswerOf(connection: Connection, sql: string): Promise<Answer> {
  return comparable(await answerOf(connection, sql), sql);
}

/**
 * Sorts the rows whose order the query leaves open: all of them without ORDER BY, and otherwise each run of ties.
 * Ties show only in selected columns, so any other sort key leaves the rows as they came. A LIMIT must not cut a run.
 */
export function comparable({ columns, rows }: Answer, sql: string): Answer {
  const keyPositions = sortKeysOf(sql)
    .filter((key) => !/^null$/i.test(key))
    .map((key) => positionOf(key, columns));
  if (keyPositions.some((position) => position < 0)) return { columns, rows };

  let run = 0;
  const ranked = rows.map((row, index) => {
    if (index > 0 && keyPositions.some((position) => row[position] !== rows[index - 1]![position])) run++;
    return { row, run, text: JSON.stringify(row) };
  });
  ranked.sort((a, b) => a.run - b.run || Number(a.text > b.text) - Number(a.text < b.text));
  return { columns, rows: ranked.map(({ row }) => row) };
}

/** The outermost ORDER BY's expressions. Read without our own parser, which is among the things being tested. */
function sortKeysOf(sql: string): string[] {
  const clause = /(\border\s+by\s)(.*?)(?:\blimit\b|;|$)/is.exec(hideNested(sql));
  if (!clause) return [];
  let end = clause.index + clause[1]!.length - 1;
  return clause[2]!.split(',').map(({ length }) => {
    const start = end + 1;
    end = start + length;
    return sql
      .slice(start, end)
      .trim()
      .replace(/\s+(asc|desc)$/i, '');
  });
}

/** Overwrites quoted text, comments and whatever is in parentheses, and keeps every other character in its place. */
function hideNested(sql: string): string {
  const hide = (text: string) => '_'.repeat(text.length);
  let outer = sql.replace(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|\/\*.*?\*\/|-- [^\n]*/gs, hide);
  const innermostParentheses = /\([^()]*\)/;
  while (innermostParentheses.test(outer)) outer = outer.replace(innermostParentheses, hide);
  return outer;
}

function positionOf(sortKey: string, columns: readonly string[]): number {
  if (/^\d+$/.test(sortKey)) return Number(sortKey) - 1;
  const name = sortKey
    .replaceAll('`', '')
    .replace(/^\w+\.(?=\w+$)/, '')
    .toLowerCase();
  return columns.findIndex((column) => column.toLowerCase() === name);
}
