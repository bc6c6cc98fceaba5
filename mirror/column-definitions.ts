/** The checks and expressions that define a table's columns. */
import { columnType } from '../sql/column-type.js';
import type { ColumnSchema, IndexedExpression } from '../sql/schema.js';
import type { Dialect } from '../sql/session.js';
import { quoteName } from '../sql/syntax/quoted.js';

const GENERATION =
  / GENERATED ALWAYS AS \((.*)\) VIRTUAL(?: NOT NULL)?(?: INVISIBLE| \/\*!80023 INVISIBLE \*\/)?(?: COMMENT '.*)?$/;

function lineOf(name: string, createTable: string): string | undefined {
  const line = createTable.split('\n').find((each) => each.startsWith(`  ${quoteName(name)} `));
  return line?.replace(/,$/, '');
}

/** MariaDB's JSON is text with a check, which makes its JSON functions nest the value instead of quoting it. */
export function withJsonCheck(column: ColumnSchema, createTable: string, { flavor }: Dialect): ColumnSchema {
  const { type, name } = column;
  if (flavor !== 'mariadb' || type?.kind !== 'string' || !createTable.includes('json_valid(')) return column;
  const line = lineOf(name, createTable);
  if (line?.includes('json_valid(') === false) return column;
  const isPlain = line?.endsWith(` CHECK (json_valid(${quoteName(name)}))`);
  return { ...column, type: { ...type, nests: isPlain ? 'surely' : 'maybe' } };
}

/** A virtual column is not held, since a foreign key's action or an ALTER changes it with no row in the binlog. */
export function asVirtual(column: ColumnSchema, createTable: string): ColumnSchema {
  const { type, name, declaredType } = column;
  const line = lineOf(name, createTable) ?? '';
  const expression =
    line.split(/ GENERATED ALWAYS AS |\) VIRTUAL/).length === 3 ? GENERATION.exec(line)?.[1] : undefined;
  // The catalog converts other characters, and spells those that it cannot as question marks.
  const isExact = type && expression !== undefined && !/[^ -~]|\?/.test(expression);
  return {
    ...column,
    type: null,
    declaredType: `${declaredType} virtual`,
    ...(isExact && { virtual: { expression, type } }),
  };
}

type Row = Readonly<Record<string, string | null>>;

/** Those in which a character can have several weights, or none. */
const EXPANDING_COLLATION = /_(unicode|uca1400|0900_ai)/;

/** Takes the table's rows of information_schema's STATISTICS. */
export function withIndexedPrefixes(column: ColumnSchema, keyParts: readonly Row[] = []): ColumnSchema {
  if (column.type?.kind !== 'string' || !EXPANDING_COLLATION.test(column.type.collation)) return column;
  const prefixes = keyParts.filter(({ COLUMN_NAME, SUB_PART }) => COLUMN_NAME === column.name && SUB_PART);
  const lengths = [...new Set(prefixes.map(({ SUB_PART }) => Number(SUB_PART)))].sort((a, b) => a - b);
  return lengths.length > 0 ? { ...column, indexedPrefixes: lengths } : column;
}

/** Takes rows of information_schema's STATISTICS and COLUMNS. A part that is a plain column has none. */
export function indexedExpressionOf(keyPart: Row, columns: readonly Row[]): IndexedExpression[] {
  const column = columns.find(({ COLUMN_NAME }) => COLUMN_NAME === keyPart.COLUMN_NAME);
  const text = column ? column.GENERATION_EXPRESSION : keyPart.EXPRESSION;
  if (!text) return [];
  // MySQL escapes the quotes there. A multi-valued index stands for the array that it is made from.
  const expression = text.replaceAll("\\'", "'").replace(/^cast\((.*) as [^']* array\)$/, '$1');
  return [{ expression, type: column ? columnType(column.COLUMN_TYPE!, column.COLLATION_NAME) : null }];
}
