import { decline } from '../../errors.js';
import type { Text } from '../../values/text.js';
import { isString } from './documents.js';

const OPAQUE = /^"(\d{4}-\d\d-\d\d"|(\d{4}-\d\d-\d\d |-?\d?)\d\d:\d\d:\d\d\.\d{6}"|base64:type\d)/;
const SHORTEST = '"2000-01-01"'.length;
const [NINE, SMALL_B] = [0x39, 0x62];

/**
 * MySQL's JSON can hold dates, times and bytes, which it prints as strings but does not treat as such. All we have is
 * the print.
 */
export function mayBeOpaque(part: Text): boolean {
  if (part.length < SHORTEST || !isString(part)) return false;
  const first = part.bytes[part.start + 1]!;
  return (first <= NINE || first === SMALL_B) && OPAQUE.test(part.toString('latin1'));
}

export const unlessOpaque = (part: Text): Text =>
  mayBeOpaque(part) ? decline('what MySQL prints as a JSON string may be a date, a time or bytes') : part;
