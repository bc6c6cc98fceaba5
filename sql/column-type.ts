import { findCollation } from './text/collation.js';
import { DATE, DOUBLE, type IntegerType, JSON_TYPE, type SqlType, YEAR } from './types.js';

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

const DECLARATION = /^([a-z]+) ?(?:\((\d+)(?:, ?(\d+))?\))?( unsigned)?( zerofill)?$/;
const WIDEST_ZEROFILL = 80;
const LABELS = /^(enum|set) ?\((.*)\)$/is;
const LABEL = /'((?:[^'\\]|''|\\.)*)'/gs;
const ESCAPED: Record<string, string | undefined> = { '0': '\0', n: '\n', r: '\r' };

/**
 * The type of a column declared as in `information_schema.COLUMNS.COLUMN_TYPE`, such as `decimal(15,2) unsigned`.
 * Null when its values cannot be held, compared and printed exactly as the source does.
 */
export function columnType(declaredType: string, collation: string | null = null): SqlType | null {
  const labelled = LABELS.exec(declaredType);
  if (labelled) return enumType(labelled[1]!.toLowerCase() === 'set', labelled[2]!, collation);
  const match = DECLARATION.exec(declaredType.toLowerCase());
  if (!match) return null;
  const name = match[1]!;
  const size = match[2] === undefined ? undefined : Number(match[2]);
  const scale = match[3] === undefined ? undefined : Number(match[3]);
  const padded = (width: number) => (match[5] ? { zerofill: width } : {});

  const bits = INTEGER_BITS.get(name);
  if (bits) {
    const width = size ?? String(2n ** BigInt(bits)).length;
    return match[5] && width > WIDEST_ZEROFILL
      ? null
      : { kind: 'integer', bits, unsigned: Boolean(match[4] ?? match[5]), ...padded(width) };
  }
  switch (name) {
    case 'decimal':
    case 'numeric':
      return { kind: 'decimal', precision: size ?? 10, scale: scale ?? 0, ...padded((size ?? 10) + (scale ? 1 : 0)) };
    case 'float':
    case 'double':
      if (match[5] || (size === undefined) !== (scale === undefined)) return null;
      return { ...DOUBLE, ...(name === 'float' && { single: true }), ...(scale !== undefined && { decimals: scale }) };
    case 'bit':
      return { kind: 'bit', bits: size ?? 1 };
    case 'year':
      return (size ?? 4) === 4 ? YEAR : null;
    case 'time':
      return { kind: 'time', scale: size ?? 0 };
    case 'timestamp':
      return { kind: 'datetime', scale: size ?? 0, isTimestamp: true };
    case 'json':
      return JSON_TYPE;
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

function enumType(isSet: boolean, list: string, collationName: string | null): SqlType | null {
  const collation = collationName === null ? undefined : findCollation(collationName);
  const labels = [...list.matchAll(LABEL)].map(([, quoted]) =>
    quoted!.replace(/''|\\(.)/gs, (_, escaped?: string) => (escaped ? (ESCAPED[escaped] ?? escaped) : "'")),
  );
  // The catalog has a question mark for each character past the basic plane.
  const mayBeMangled = collation?.charset === 'binary' || (collation?.charset === 'utf8mb4' && list.includes('?'));
  const ambiguous = new Set(labels).size < labels.length || (isSet && labels.includes(''));
  return !collation || mayBeMangled || ambiguous ? null : { kind: 'enum', isSet, labels, collation: collation.name };
}

function largeObjectType(name: string, collation: string | null): SqlType | null {
  const length = /(text|blob)$/.test(name) ? LONGEST.get(name.slice(0, -4)) : undefined;
  return length === undefined ? null : stringType(name.endsWith('blob') ? 'binary' : collation, length);
}

function stringType(collationName: string | null, length: number): SqlType | null {
  const collation = collationName === null ? undefined : findCollation(collationName);
  return collation ? { kind: 'string', collation: collation.name, length } : null;
}
