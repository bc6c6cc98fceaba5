/**
 * Integers, decimals, dates and datetimes are all held as scaled integers (see `values/`), and strings as UTF-8 bytes
 * whatever their character set. Binary strings have the collation `binary`.
 */
export type SqlType = NullType | IntegerType | DecimalType | DoubleType | DateType | DatetimeType | StringType;

export interface NullType {
  readonly kind: 'null';
}

export interface IntegerType {
  readonly kind: 'integer';
  readonly bits: 8 | 16 | 24 | 32 | 64;
  readonly unsigned: boolean;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  /** Digits shown after the point. */
  readonly scale: number;
  /** Digits held beyond `scale`. Division computes more than it shows, and later arithmetic sees them. */
  readonly hiddenDigits?: number;
  /**
   * Set when the source holds some values with fewer digits after the point, as it does for the branches of a CASE.
   * How many hidden digits a division gets depends on that.
   */
  readonly ragged?: { readonly fewestDigits: number; readonly onlyAtZero: boolean };
  /** Set when the source may hold fewer hidden digits than we do: the value can be shown, but not computed with. */
  readonly unsureHiddenDigits?: boolean;
}

export interface DoubleType {
  readonly kind: 'double';
}

export interface DateType {
  readonly kind: 'date';
}

export interface DatetimeType {
  readonly kind: 'datetime';
  /** Digits of a second's fraction. */
  readonly scale: number;
}

export interface StringType {
  readonly kind: 'string';
  readonly collation: string;
  /** The most characters a value can have. */
  readonly length: number;
  /** As MySQL's COERCIBILITY(): the lower one's collation wins. Absent means a column's. */
  readonly coercibility?: number;
}

export const NULL_TYPE: NullType = { kind: 'null' };
export const INT: IntegerType = { kind: 'integer', bits: 32, unsigned: false };
export const BIGINT: IntegerType = { kind: 'integer', bits: 64, unsigned: false };
export const UNSIGNED_BIGINT: IntegerType = { kind: 'integer', bits: 64, unsigned: true };
export const DOUBLE: DoubleType = { kind: 'double' };
export const DATE: DateType = { kind: 'date' };

/** Digits after the point in the scaled integer that holds a value of this type. */
export function heldScale(type: SqlType): number {
  if (type.kind === 'decimal') return type.scale + (type.hiddenDigits ?? 0);
  return type.kind === 'datetime' ? type.scale : 0;
}
