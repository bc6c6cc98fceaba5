/** MySQL's binary JSON, as the text that a SELECT gives. */
import { spellDouble } from '../../sql/values/spell-double.js';
import { Inexact } from './events.js';
import { datetimeText, decimalText, fractionText, timeText } from './value-text.js';

const [LARGE_OBJECT, LARGE_ARRAY, LITERAL, INT16, UINT16, INT32, UINT32] = [1, 3, 4, 5, 6, 7, 8];
const [INT64, UINT64, DOUBLE, STRING, OPAQUE] = [9, 10, 11, 12, 15];
const SqlType = { timestamp: 7, date: 10, time: 11, datetime: 12, decimal: 246 } as const;
const LITERALS = ['null', 'true', 'false'];
const BASE64_LINE_BYTES = 57;

export function jsonText(document: Buffer): string {
  return document.length === 0 ? 'null' : valueText(document[0]!, document.subarray(1));
}

function valueText(type: number, value: Buffer): string {
  if (type <= LARGE_ARRAY) return containerText(type <= LARGE_OBJECT, type & 1 ? 4 : 2, value);
  switch (type) {
    case LITERAL:
      return LITERALS[value[0]!]!;
    case INT16:
      return String(value.readInt16LE());
    case UINT16:
      return String(value.readUInt16LE());
    case INT32:
      return String(value.readInt32LE());
    case UINT32:
      return String(value.readUInt32LE());
    case INT64:
      return String(value.readBigInt64LE());
    case UINT64:
      return String(value.readBigUInt64LE());
    case DOUBLE: {
      const text = spellDouble(value.readDoubleLE(), { kind: 'double', signedZero: true });
      return /[.e]/.test(text) ? text : `${text}.0`;
    }
    case STRING:
      return JSON.stringify(counted(value).toString());
    case OPAQUE:
      return opaqueText(value[0]!, counted(value.subarray(1)));
    default:
      throw new Inexact('a JSON value has an unknown type');
  }
}

/** A count and a size, an entry for each key, an entry for each value, and then what the entries point to. */
function containerText(isObject: boolean, width: number, bytes: Buffer): string {
  const count = bytes.readUIntLE(0, width);
  const keysAt = 2 * width;
  const valuesAt = keysAt + (isObject ? count * (width + 2) : 0);
  const members = Array.from({ length: count }, (_, i) => {
    const entry = valuesAt + i * (1 + width);
    const type = bytes[entry]!;
    const inline = type >= LITERAL && type <= (width === 4 ? UINT32 : UINT16);
    const text = valueText(type, bytes.subarray(inline ? entry + 1 : bytes.readUIntLE(entry + 1, width)));
    if (!isObject) return text;
    const keyEntry = keysAt + i * (width + 2);
    const keyAt = bytes.readUIntLE(keyEntry, width);
    return `${JSON.stringify(bytes.toString('utf8', keyAt, keyAt + bytes.readUInt16LE(keyEntry + width)))}: ${text}`;
  }).join(', ');
  return isObject ? `{${members}}` : `[${members}]`;
}

/** The bytes after a length that has seven bits to a byte. */
function counted(bytes: Buffer): Buffer {
  let [length, at] = [0, 0];
  do length += (bytes[at]! & 0x7f) * 128 ** at;
  while (bytes[at++]! & 0x80);
  return bytes.subarray(at, at + length);
}

function opaqueText(sqlType: number, bytes: Buffer): string {
  switch (sqlType) {
    case SqlType.decimal:
      return decimalText(bytes, 2, bytes[0]!, bytes[1]!);
    case SqlType.time:
      return `"${timeText(Number(bytes.readBigInt64LE()), 3)}"`;
    case SqlType.date:
      return `"${datetimeText(bytes.readUIntLE(3, 5)).split(' ')[0]}"`;
    case SqlType.datetime:
    case SqlType.timestamp:
      return `"${datetimeText(bytes.readUIntLE(3, 5))}${fractionText(bytes.readUIntLE(0, 3), 3)}"`;
    default:
      if (bytes.length > BASE64_LINE_BYTES) throw new Inexact('a JSON value holds a long binary string');
      return `"base64:type${sqlType}:${bytes.toString('base64')}"`;
  }
}
