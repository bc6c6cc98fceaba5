/** JSON is held as text, and a part of it is a stretch of that, so that numbers keep their spelling. */
import { holdsAt } from '../../text/find-bytes.js';
import { Text } from '../../values/text.js';
import { collationNamed } from '../collations.js';
import { isJsonSpace, plainTextEnd, Tokens } from './tokens.js';

const [SPACE, QUOTE, COMMA, COLON, OPEN_ARRAY, BACKSLASH, OPEN_OBJECT] = [0x20, 0x22, 0x2c, 0x3a, 0x5b, 0x5c, 0x7b];
const NUMBER_STARTS = new Set(Buffer.from('-0123456789'));
const TOKENS = new Tokens();

const firstByte = ({ bytes, start, end }: Text): number | undefined => (start < end ? bytes[start] : undefined);
export const isArray = (part: Text): boolean => firstByte(part) === OPEN_ARRAY;
export const isObject = (part: Text): boolean => firstByte(part) === OPEN_OBJECT;
export const isString = (part: Text): boolean => firstByte(part) === QUOTE;
export const isNumber = (part: Text): boolean => NUMBER_STARTS.has(firstByte(part)!);
export const isContainer = (part: Text): boolean => isArray(part) || isObject(part);
export const isWord = (part: Text, word: 'true' | 'false' | 'null'): boolean => firstByte(part) === word.charCodeAt(0);

/** In the order in which MySQL sorts them. */
export const KINDS = ['null', 'number', 'string', 'object', 'array', 'boolean'] as const;

export function kindOf(part: Text): (typeof KINDS)[number] {
  if (isString(part)) return 'string';
  if (isContainer(part)) return isArray(part) ? 'array' : 'object';
  return isNumber(part) ? 'number' : isWord(part, 'null') ? 'null' : 'boolean';
}

export const [ONE, ZERO] = [Text.of(Buffer.from('1')), Text.of(Buffer.from('0'))];

export const areSpelledAlike = (a: Text, b: Text): boolean => a.length === b.length && holdsAt(a, a.start, b);

export const compareBytes = (a: Text, b: Text): number =>
  collationNamed('binary').compare(a.bytes, a.start, a.end, b.bytes, b.start, b.end);

/** MySQL orders keys by their length and then by their bytes. */
export const compareKeys = (a: Text, b: Text): number => a.length - b.length || compareBytes(a, b);

/** Whether a string has an escape that its characters need not have. */
export const hasOddEscape = (part: Text): boolean => /\\[u/]/.test(part.toString('latin1'));

/** The values in an array, or the keys and values in an object by turns. */
export function childrenOf(container: Text): Text[] {
  const tokens = TOKENS.read(container);
  const children: Text[] = [];
  for (let child = tokens.inside(0); child < tokens.after(0); child = tokens.after(child))
    children.push(tokens.view(child, new Text()));
  return children;
}

/** As the servers print it: with a space after each comma and colon, and nowhere else. */
export function spellJson(part: Text, result: Text): Text {
  if (!isContainer(part)) return part;
  const { bytes, end } = part;
  const out = result.reserve(2 * part.length).bytes;
  let length = 0;
  for (let at = part.start, inString = false; at < end; at++) {
    const byte = bytes[at]!;
    if (inString || !isJsonSpace(byte)) out[length++] = byte;
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) out[length++] = bytes[++at]!;
    else if (!inString && (byte === COMMA || byte === COLON)) out[length++] = SPACE;
  }
  return result.view(out, 0, length);
}

/** What is between the quotes of a text that is one string without escapes. */
export function plainString(text: Text, result: Text): Text | undefined {
  const { bytes, words, start, end } = text;
  const isPlain = isString(text) && plainTextEnd(bytes, words, start + 1, end) === end - 1 && bytes[end - 1] === QUOTE;
  return isPlain ? result.view(bytes, start + 1, end - 1) : undefined;
}

/** The characters of a string that has been checked. */
export const stringIn = (part: Text, result: Text): Text =>
  plainString(part, result) ?? result.write(JSON.parse(part.toString('utf8')) as string);
