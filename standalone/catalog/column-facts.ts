/** How MySQL's catalog describes a column. */
import { findCharset } from '../../sql/text/charset.js';
import { type Collation, findCollation } from '../../sql/text/collation.js';
import type { SqlType } from '../../sql/types.js';
import type { OwnedColumn } from '../define/owned-table.js';

const INTEGER_DIGITS = { 8: 3, 16: 5, 24: 7, 32: 10, 64: 19 } as const;

/** Undefined unless it holds text. */
export function collationOf({ type }: OwnedColumn): Collation | undefined {
  return type && 'collation' in type && type.collation !== 'binary' ? findCollation(type.collation) : undefined;
}

export function lengthsOf(column: OwnedColumn): [characters: number | null, bytes: number | null] {
  const { type, declaredType } = column;
  if (type?.kind !== 'string') return [null, null];
  const width = declaredType.includes('char') ? findCharset(collationOf(column)?.charset ?? 'binary')!.maxBytes : 1;
  return [type.length, type.length * width];
}

export function digitsOf(type: SqlType | null): [precision: number | null, scale: number | null] {
  if (type?.kind === 'integer') return type.isYear ? [null, null] : [INTEGER_DIGITS[type.bits], 0];
  if (type?.kind === 'decimal') return [type.precision, type.scale];
  if (type?.kind === 'double') return [type.single ? 12 : 22, type.decimals ?? null];
  return [type?.kind === 'bit' ? type.bits : null, null];
}

export function defaultText({ default: value }: OwnedColumn): string | null {
  if (!value || value.kind === 'null') return null;
  return value.kind === 'expression' ? value.sql : value.kind === 'bytes' ? `x'${value.hex}'` : value.text;
}

export function extraOf(column: OwnedColumn): string {
  const generated = column.default?.kind === 'expression';
  const words = [
    column.autoIncrement && 'auto_increment',
    generated && 'DEFAULT_GENERATED',
    column.invisible && 'INVISIBLE',
  ];
  return words.filter(Boolean).join(' ');
}
