/** How a strict server converts a value for a column. Results are spelled as it prints them, and not yet checked. */
import { MyriadError } from '../../sql/errors.js';
import type { Session } from '../../sql/session.js';
import { findCharset } from '../../sql/text/charset.js';
import { findCollation } from '../../sql/text/collation.js';
import { type DoubleType, type EnumType, heldScale, type SqlType, type StringType } from '../../sql/types.js';
import { labelOf } from '../../sql/values/labels.js';
import { builderFor } from '../../store/write/column-builder.js';
import type { OwnedColumn } from '../define/owned-table.js';
import { unsupported } from '../grammar.js';
import { fieldLoader } from '../rows/field-loader.js';
import { storedDate, storedTime } from './stored-date.js';
import { roundedNumber } from './stored-number.js';
import type { Constant } from './value.js';

export type Present = Exclude<Constant, { kind: 'null' }>;

export function textIn(value: Present): string {
  return value.kind === 'bytes' ? Buffer.from(value.hex, 'hex').toString() : value.text;
}

function numberIn(value: Present): string {
  return value.kind === 'bytes' && value.numeric ? String(BigInt(`0x0${value.hex}`)) : textIn(value).trim();
}

function storedString(value: Present, type: StringType, session: Session): Uint8Array | string | undefined {
  const { charset } = findCollation(type.collation)!;
  if (value.kind === 'bytes') {
    const bytes = Buffer.from(value.hex, 'hex');
    return charset === 'binary' ? bytes : findCharset(charset)!.decode(bytes);
  }
  if (value.kind === 'number') {
    const { text } = value;
    return /e/i.test(text)
      ? String(Number(text)).replace('e+', 'e')
      : roundedNumber(text, text.split('.')[1]?.length ?? 0);
  }
  if (charset !== 'binary') return value.text;
  return findCharset(findCollation(session.collationConnection)!.charset)!.encode(Buffer.from(value.text));
}

function storedLabels(value: Present, type: EnumType): string | undefined {
  if (value.kind === 'number') {
    const number = /^\d{1,15}$/.test(value.text) ? Number(value.text) : NaN;
    const fits = type.isSet ? number < 2 ** type.labels.length : number >= 1 && number <= type.labels.length;
    return fits ? labelOf(number, type) : undefined;
  }
  const text = textIn(value).replace(/ +$/, '');
  const fold = (label: string): string => (type.collation.endsWith('_ci') ? label.toLowerCase() : label);
  const members = type.isSet ? text.split(',').filter(Boolean) : [text];
  const labels = members.map((member) => type.labels.find((label) => fold(label) === fold(member)));
  return labels.includes(undefined) ? undefined : labels.join();
}

function storedDouble(text: string, { decimals }: DoubleType): string | undefined {
  return decimals === undefined || !/^[-+.\de]+$/i.test(text) ? text : Number(text).toFixed(decimals);
}

function storedBits(value: Present): Uint8Array | string | undefined {
  if (value.kind === 'bytes') return Buffer.from(value.hex, 'hex');
  if (value.kind === 'text') return value.text;
  return /^\d{1,20}$/.test(value.text)
    ? Buffer.from(BigInt(value.text).toString(16).padStart(18, '0'), 'hex')
    : undefined;
}

function converted(value: Present, type: SqlType, session: Session): Uint8Array | string | undefined {
  switch (type.kind) {
    case 'null':
      return undefined;
    case 'string':
      return storedString(value, type, session);
    case 'enum':
      return storedLabels(value, type);
    case 'bit':
      return storedBits(value);
    case 'double':
      return storedDouble(numberIn(value), type);
    case 'date':
    case 'datetime':
      return storedDate(textIn(value).trim(), type, session);
    case 'time':
      return storedTime(textIn(value).trim(), type);
    case 'integer':
    case 'decimal': {
      const text = numberIn(value);
      const isBadYear = type.kind === 'integer' && type.isYear && text !== '0000' && !(+text > 1900 && +text <= 2155);
      return isBadYear && !(value.kind === 'number' && text === '0') ? undefined : roundedNumber(text, heldScale(type));
    }
  }
}

/** MySQL would store digits of a quotient that the engine's result does not show. */
function checkQuotient(text: string, type: SqlType): void {
  if (type.kind !== 'double' && type.kind !== 'decimal' && type.kind !== 'integer') return;
  const fraction = text.split('.')[1] ?? '';
  const scale = type.kind === 'double' ? Infinity : heldScale(type);
  if (scale > fraction.length || /^50*$/.test(fraction.slice(scale))) {
    unsupported("storing a quotient with other digits than it shows: CAST it to the column's type");
  }
}

export function storedValue(value: Present, type: SqlType, session: Session): Uint8Array | undefined {
  if (value.kind === 'number' && value.quotient) checkQuotient(value.text, type);
  const stored = converted(value, type, session);
  return typeof stored === 'string' ? Buffer.from(stored) : stored;
}

export function checkDefault(column: OwnedColumn, session: Session): void {
  const { default: value, type } = column;
  if (!value || value.kind === 'expression' || (value.kind === 'null' && column.nullable)) return;
  const stored = value.kind === 'null' ? undefined : storedValue(value, type!, session);
  if (stored && fieldLoader(column, builderFor(type!))(stored, 0, stored.length)) return;
  throw new MyriadError('badDefinition', `Invalid default value for '${column.name}'`);
}
