import { findCollation } from './text/collation.js';
import { DATE, DOUBLE, type IntegerType, type SqlType } from './types.js';

const INTEGER_BITS = new Map<string, IntegerType['bits']>([
  ['tinyint', 8],
  ['smallint', 16],
  ['mediumint', 24],
  ['int', 32],
  ['integer', 32],
  ['bigint', 64],
]);

/** By the prefix of TEXT and BLOB. */
const LONGEST = new Map([
  ['tiny', 2 ** 8 - 1],
  ['', 2 ** 16 - 1],
  ['medium', 2 ** 24 - 1],
  ['long', 2 ** 32 - 1],
]);

/** Any other attribute, such as ZEROFILL, changes how values print. */
const DECLARATION = /^([a-z]+) ?(?:\((\d+)(?:, ?(\d+))?\))?( unsigned)?$/;

/**
 * The type of a column declared as in `information_schema.COLUMNS.COLUMN_TYPE`, such as `decimal(15,2) unsigned`.
 * Null when its values cannot be held, compared and printed exactly as the source does.
 */
export function columnType(declaredType: string, collation: string | null = null): SqlType | null {
  const match = DECLARATION.exec(declaredType.toLowerCase());
  if (!match) return null;
  const name = match[1]!;
  const size = match[2] === undefined ? undefined : Number(match[2]);

  const bits = INTEGER_BITS.get(name);
  if (bits) return { kind: 'integer', bits, unsigned: match[4] !== undefined };
  switch (name) {
    case 'decimal':
    case 'numeric':
      return { kind: 'decimal', precision: size ?? 10, scale: Number(match[3] ?? 0) };
    case 'double':
      return size === undefined ? DOUBLE : null;
    case 'date':
      return DATE;
    case 'datetime':
      return { kind: 'datetime', scale: size ?? 0 };
    case 'char':
    case 'varchar':
      return stringType(collation, size ?? 1);
    case 'binary':
    case 'varbinary':
      return stringType('binary', size ?? 1);
    default:
      return largeObjectType(name, collation);
  }
}

function largeObjectType(name: string, collation: string | null): SqlType | null {
  const length = /(text|blob)$/.test(name) ? LONGEST.get(name.slice(0, -4)) : undefined;
  return length === undefined ? null : stringType(name.endsWith('blob') ? 'binary' : collation, length);
}

function stringType(collationName: string | null, length: number): SqlType | null {
  const collation = collationName === null ? undefined : findCollation(collationName);
  return collation ? { kind: 'string', collation: collation.name, length } : null;
}
