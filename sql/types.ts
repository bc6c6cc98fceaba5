import type { ZoneRules } from './values/zone.js';

/**
 * All but doubles and strings are held as scaled integers (see `values/`), and strings as UTF-8 bytes whatever their
 * character set. Binary strings have the collation `binary`.
 */
export type SqlType =
  | NullType
  | IntegerType
  | DecimalType
  | DoubleType
  | DateType
  | DatetimeType
  | TimeType
  | EnumType
  | BitType
  | StringType;

export interface NullType {
  readonly kind: 'null';
}

export interface IntegerType {
  readonly kind: 'integer';
  readonly bits: 8 | 16 | 24 | 32 | 64;
  readonly unsigned: boolean;
  /** The width to which ZEROFILL pads it. */
  readonly zerofill?: number;
  readonly isYear?: boolean;
  /** Set where the source may take an unsigned value for a signed one on its way to a DOUBLE. */
  readonly mayLoseSign?: boolean;
  /** Set on a comparison with a constant that was rounded, since it had more digits than the other side. */
  readonly hasRoundedBound?: true;
  /** Set where the source reckons with fewer digits than a value may have. */
  readonly declaredDigits?: number;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  /** Digits shown after the point. */
  readonly scale: number;
  readonly zerofill?: number;
  /** Set where MySQL takes it for unsigned, and so fails a difference below 0. */
  readonly unsigned?: true;
  /** Digits held beyond `scale`. Division computes more than it shows, and later arithmetic sees them. */
  readonly hiddenDigits?: number;
  /**
   * Set when the source holds some values with fewer digits after the point, as it does for the branches of a CASE.
   * How many hidden digits a division gets depends on that.
   */
  readonly ragged?: { readonly fewestDigits: number; readonly onlyAtZero: boolean; readonly isOfSeconds?: true };
  /** The scale with which MySQL prints a conditional, or a branch of one, unless its plan stores it first. */
  readonly showsOwnScale?: number | 'by branch';
  /** Set on a value about to be printed that is held as its digits times `SCALES`, plus its own scale. */
  readonly carriesScale?: true;
  /** Set when the source may hold fewer hidden digits than we do: the value can be shown, but not computed with. */
  readonly unsureHiddenDigits?: boolean;
  /** Set when the source would not convert it to a DOUBLE, but compute it again as one. */
  readonly isRecomputed?: boolean;
  /** Set when MySQL may cut it to an integer where it would round another DECIMAL, as it does for UNIX_TIMESTAMP. */
  readonly mayBeCut?: boolean;
}

export interface DoubleType {
  readonly kind: 'double';
  /** A FLOAT. */
  readonly single?: boolean;
  /** Of a FLOAT that is not a table's column. */
  readonly isComputed?: boolean;
  /** Set on MySQL's cast to DOUBLE or FLOAT, which it cuts where it would round another double to an integer. */
  readonly isCast?: boolean;
  /** Set when MySQL makes text of it in the manner of the branch that it came from. */
  readonly spellsByBranch?: boolean;
  /** Digits always shown after the point, as for DOUBLE(m,d). */
  readonly decimals?: number;
  /** Set on an aggregate with `decimals`, which keeps all its digits in a temporary table. */
  readonly isAggregate?: true;
  /** Set on a value about to be printed by a server that prints -0. */
  readonly signedZero?: boolean;
}

export interface DateType {
  readonly kind: 'date';
  /** Set when the source's date functions would not treat its zero as they do a column's. */
  readonly isUnchecked?: boolean;
}

export interface DatetimeType {
  readonly kind: 'datetime';
  /** Digits of a second's fraction. */
  readonly scale: number;
  /** A TIMESTAMP. The store holds it in UTC, and a query sees it in the session's time zone. */
  readonly isTimestamp?: boolean;
  /** As for a date. */
  readonly isUnchecked?: boolean;
  /** Set when MySQL leaves some values a DATE, as it does for a branch of a conditional. */
  readonly mayBeDate?: boolean;
}

/** Held as signed seconds, scaled by its fraction's digits. */
export interface TimeType {
  readonly kind: 'time';
  readonly scale: number;
  /** Not a table's column. */
  readonly isComputed?: boolean;
}

/** An ENUM is held as its label's position from 1, and a SET as a bit for each member. That is also how they sort. */
export interface EnumType {
  readonly kind: 'enum';
  readonly isSet: boolean;
  readonly labels: readonly string[];
  readonly collation: string;
}

export interface BitType {
  readonly kind: 'bit';
  readonly bits: number;
}

export interface StringType {
  readonly kind: 'string';
  readonly collation: string;
  /** The most characters a value can have. */
  readonly length: number;
  /** As MySQL's COERCIBILITY(): the lower one's collation wins. Absent means a column's. */
  readonly coercibility?: number;
  /** JSON, as the source prints it. */
  readonly isJson?: boolean;
  /** Set on JSON that MySQL has just extracted. It then reads a number from a string's characters, and 1 from `true`. */
  readonly castsByKind?: boolean;
  /** Set when MariaDB puts it into other JSON unquoted. It then compares it as text, even if it `isJson`. */
  readonly nests?: 'surely' | 'maybe';
  /** Set when its numeric value is not what it spells: that of a hexadecimal literal is its `bytes`. */
  readonly asNumber?: 'bytes' | 'unknown';
  /** Set on the least or greatest label of an ENUM, which a temporary table may make an ENUM again. */
  readonly mayBeEnum?: true;
  /** Set when MariaDB shows no decimals for arithmetic on it. */
  readonly showsNoDecimals?: boolean;
  /** Set on text from CAST or GROUP_CONCAT, which shows none either. MariaDB rounds both kinds to compare them with a number. */
  readonly comparesRounded?: boolean;
  /** Set when MySQL misreads it as a date or time: text from NULLIF, or that an outer-joined table fills in. */
  readonly hidesDate?: boolean;
  /** Of a constant that names a time zone. */
  readonly zoneRules?: ZoneRules;
}

export const NULL_TYPE: NullType = { kind: 'null' };
export const INT: IntegerType = { kind: 'integer', bits: 32, unsigned: false };
export const BIGINT: IntegerType = { kind: 'integer', bits: 64, unsigned: false };
export const UNSIGNED_BIGINT: IntegerType = { kind: 'integer', bits: 64, unsigned: true };
export const DOUBLE: DoubleType = { kind: 'double' };
export const DATE: DateType = { kind: 'date' };
export const YEAR: IntegerType = { kind: 'integer', bits: 16, unsigned: true, zerofill: 4, isYear: true };
export const JSON_TYPE: StringType = { kind: 'string', collation: 'utf8mb4_bin', length: 2 ** 32 - 1, isJson: true };

/** Digits after the point in the scaled integer that holds a value of this type. */
export function heldScale(type: SqlType): number {
  if (type.kind === 'decimal') return type.scale + (type.hiddenDigits ?? 0);
  return type.kind === 'datetime' || type.kind === 'time' ? type.scale : 0;
}

/** The values of `StringType.coercibility`. */
export const COERCIBILITY = { explicit: 0, column: 2, system: 3, literal: 4, number: 5 };

export const coercibilityOf = (type: StringType): number => type.coercibility ?? COERCIBILITY.column;

export const isExactNumber = (type: SqlType): boolean => type.kind === 'integer' || type.kind === 'decimal';

/** A date or datetime. */
export const isTemporal = (type: SqlType): boolean => type.kind === 'date' || type.kind === 'datetime';
export const isDateOrTime = (type: SqlType): boolean => isTemporal(type) || type.kind === 'time';
export const isTextual = (type: SqlType): boolean => type.kind === 'string' || type.kind === 'enum';
export const isUnsigned = (type: SqlType): boolean => type.kind === 'integer' && type.unsigned;
export const isJson = (type: SqlType): boolean => type.kind === 'string' && type.isJson === true;
