import type { ColumnSchema } from '../../sql/schema.js';
import { findCharset } from '../../sql/text/charset.js';
import { findCollation } from '../../sql/text/collation.js';
import type { StringType } from '../../sql/types.js';
import { dayOf, daysInMonth, monthOf, yearOf } from '../../sql/values/calendar.js';
import { readerFor } from '../../sql/values/read.js';
import type { ColumnBuilder } from '../../store/write/column-builder.js';

/** Where a column's values go. */
export type ColumnSink = Pick<ColumnBuilder, 'addText' | 'addNull'>;
type TextSink = Pick<ColumnSink, 'addText'>;

/** Adds one value, spelled as the server prints it. False, with nothing added, if a strict server would refuse it. */
export type FieldLoader = (bytes: Uint8Array, start: number, end: number) => boolean;

const [SPACE, MINUS, TWO] = [0x20, 0x2d, 0x32];
const DATE_LENGTH = 'YYYY-MM-DD'.length;
const readDate = readerFor({ kind: 'date' });
const utf8 = findCharset('utf8mb4')!;

export function fieldLoader({ type, declaredType }: ColumnSchema, builder: TextSink): FieldLoader {
  if (type?.kind === 'string') {
    const fixedLength = /^(char|binary)\b/i.test(declaredType);
    return (type.collation === 'binary' ? binaryLoader : textLoader)(type, fixedLength, builder);
  }
  if (type?.kind === 'date' || type?.kind === 'datetime') {
    return (bytes, start, end) =>
      end - start >= DATE_LENGTH && monthHasDay(bytes, start) && builder.addText(bytes, start, end);
  }
  if (type?.kind !== 'integer' && / unsigned( zerofill)?$/.test(declaredType)) {
    return (bytes, start, end) => bytes[start] !== MINUS && builder.addText(bytes, start, end);
  }
  return (bytes, start, end) => builder.addText(bytes, start, end);
}

export function loadText(load: FieldLoader, text: string | undefined): boolean {
  if (text === undefined) return false;
  const bytes = Buffer.from(text);
  return load(bytes, 0, bytes.length);
}

function monthHasDay(bytes: Uint8Array, start: number): boolean {
  if (bytes[start + DATE_LENGTH - 2]! < TWO) return true;
  const date = Number(readDate(bytes, start, start + DATE_LENGTH));
  return monthOf(date) === 0 || dayOf(date) <= daysInMonth(yearOf(date), monthOf(date));
}

/** BINARY is padded with zero bytes. */
function binaryLoader({ length }: StringType, fixedLength: boolean, builder: TextSink): FieldLoader {
  return (bytes, start, end) => {
    if (end - start > length) return false;
    if (!fixedLength) return builder.addText(bytes, start, end);
    const padded = new Uint8Array(length);
    padded.set(bytes.subarray(start, end));
    return builder.addText(padded, 0, length);
  };
}

/** CHAR loses its trailing spaces. */
function textLoader({ length, collation }: StringType, fixedLength: boolean, builder: TextSink): FieldLoader {
  const charset = findCharset(findCollation(collation)!.charset)!;
  const fits = (field: Uint8Array): boolean => {
    const text = utf8.decode(field);
    return text !== undefined && Array.from(text).length <= length && charset.decode(charset.encode(field)) === text;
  };
  return (bytes, start, fieldEnd) => {
    let end = fieldEnd;
    if (fixedLength) while (end > start && bytes[end - 1] === SPACE) end--;
    let allBits = 0;
    for (let i = start; i < end; i++) allBits |= bytes[i]!;
    const valid = allBits < 0x80 ? end - start <= length : fits(bytes.subarray(start, end));
    return valid && builder.addText(bytes, start, end);
  };
}
