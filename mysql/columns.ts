import { type Collation, findCollation } from '../sql/text/collation.js';
import { findCharset } from '../sql/text/charset.js';
import type { SqlType } from '../sql/types.js';
import { integer, lengthEncoded, PayloadReader } from './payload.js';

const INTEGER_TYPES = { 8: 1, 16: 2, 24: 9, 32: 3, 64: 8 } as const;
const Type = { double: 5, null: 6, date: 10, datetime: 12, year: 13, decimal: 246, varchar: 253 } as const;
/** VARCHAR, ENUM, SET, the four BLOBs and the two STRINGs. */
const STRING_TYPES = [15, 247, 248, 249, 250, 251, 252, 253, 254];
const Flag = { notNull: 1, unsigned: 32, zerofill: 64, binary: 128 } as const;
const BINARY_COLLATION = 63;
/** As a number of decimals: as many as the value needs. */
const FLOATING = 31;
/** The length of a definition's fields of fixed size. */
const FIXED_BYTES = 12;

export interface Column {
  readonly name: string;
  readonly type: SqlType;
  readonly nullable: boolean;
}

function wireTypeOf(type: SqlType): [code: number, characters: number, decimals: number] {
  switch (type.kind) {
    case 'null':
      return [Type.null, 0, 0];
    case 'integer':
      return [INTEGER_TYPES[type.bits], String(2 ** type.bits).length + 1, 0];
    case 'decimal':
      return [Type.decimal, type.precision + (type.scale > 0 ? 2 : 1), type.scale];
    case 'double':
      return [Type.double, 23, FLOATING];
    case 'date':
      return [Type.date, 10, 0];
    case 'datetime':
      return [Type.datetime, type.scale > 0 ? 20 + type.scale : 19, type.scale];
    case 'string':
      return [Type.varchar, type.length, 0];
  }
}

/** The payload that describes a column whose text is sent in the character set of `results`. */
export function columnDefinition({ name, type, nullable }: Column, results: Collation): Buffer {
  const [code, characters, decimals] = wireTypeOf(type);
  const charset = findCharset(results.charset)!;
  const own = type.kind === 'string' ? findCollation(type.collation) : undefined;
  const isText = type.kind === 'string' && own?.id !== BINARY_COLLATION;
  const collation = results.id === BINARY_COLLATION ? (own ?? results) : results;
  const unsigned = type.kind === 'integer' && type.unsigned;
  return Buffer.concat([
    ...['def', '', '', '', charset.encode(Buffer.from(name)), ''].map((text) => lengthEncoded(text)),
    integer(FIXED_BYTES, 1),
    integer(isText ? collation.id : BINARY_COLLATION, 2),
    integer(Math.min(characters * (isText ? charset.maxBytes : 1), 2 ** 32 - 1), 4),
    integer(code, 1),
    integer((nullable ? 0 : Flag.notNull) | (unsigned ? Flag.unsigned : 0) | (isText ? 0 : Flag.binary), 2),
    integer(decimals, 1),
    integer(0, 2),
  ]);
}

/** Whether a server that describes a column so would spell its values as we spell this type. */
export function definitionAgrees(definition: Buffer, type: SqlType): boolean {
  const reader = new PayloadReader(definition, definition.length - FIXED_BYTES);
  reader.bytes(6); // Collation and length.
  const [code, flags, decimals] = [reader.integer(1), reader.integer(2), reader.integer(1)];
  if (flags & Flag.zerofill) return false;
  switch (type.kind) {
    case 'null':
      return code === Type.null || STRING_TYPES.includes(code);
    case 'integer':
      return code === Type.year || Object.values<number>(INTEGER_TYPES).includes(code);
    case 'decimal':
      return code === Type.decimal && decimals === type.scale;
    case 'double':
      return code === Type.double && decimals >= FLOATING;
    case 'date':
      return code === Type.date;
    case 'datetime':
      return code === Type.datetime && decimals === type.scale;
    case 'string':
      return STRING_TYPES.includes(code);
  }
}
