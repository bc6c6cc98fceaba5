/** What only SHOW CREATE TABLE tells exactly of a column. */
import type { ColumnSchema } from '../sql/schema.js';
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
