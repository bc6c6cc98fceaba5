import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import { setOfWords } from './reserved-words.js';
import type { Token } from './token.js';
import type { BytesLiteral, Literal, StringLiteral } from './tree.js';

const INTRODUCERS = setOfWords(`
  _ARMSCII8 _ASCII _BIG5 _BINARY _CP1250 _CP1251 _CP1256 _CP1257 _CP850 _CP852 _CP866 _CP932 _DEC8 _EUCJPMS _EUCKR
  _GB18030 _GB2312 _GBK _GEOSTD8 _GREEK _HEBREW _HP8 _KEYBCS2 _KOI8R _KOI8U _LATIN1 _LATIN2 _LATIN5 _LATIN7 _MACCE
  _MACROMAN _SJIS _SWE7 _TIS620 _UCS2 _UJIS _UTF16 _UTF16LE _UTF32 _UTF8 _UTF8MB3 _UTF8MB4`);

function bitsToHex(bits: string): string {
  const bytes = bits.padStart(Math.ceil(bits.length / 8) * 8, '0');
  return bytes.replace(/.{4}/g, (nibble) => parseInt(nibble, 2).toString(16));
}

function bytesOf({ kind, value, start, end }: Token, charset: string | null): BytesLiteral {
  if (kind === 'bits') return { kind: 'bytes', notation: 'bit', hex: bitsToHex(value), charset };
  const notation = end - start === value.length + '0x'.length ? '0x' : 'x';
  return { kind: 'bytes', notation, hex: (value.length % 2 ? '0' : '') + value.toLowerCase(), charset };
}

function parseString(cursor: Cursor, charset: string | null): StringLiteral {
  let { value } = cursor.next();
  while (cursor.peek().kind === 'string') value += cursor.next().value;
  if (value === '' && cursor.hasMode('EMPTY_STRING_IS_NULL')) decline('sql_mode has EMPTY_STRING_IS_NULL');
  return { kind: 'string', value, charset };
}

function parseIntroduced(cursor: Cursor): Literal {
  const charset = cursor.next().value.slice(1).toLowerCase();
  const { kind } = cursor.peek();
  if (kind === 'string') return parseString(cursor, charset);
  return kind === 'hex' || kind === 'bits' ? bytesOf(cursor.next(), charset) : cursor.fail();
}

function parseWordLiteral(cursor: Cursor): Literal | undefined {
  const { key } = cursor.peek();
  if (cursor.accept('NULL')) return { kind: 'null' };
  if (cursor.acceptAny('TRUE', 'FALSE')) return { kind: 'boolean', value: key === 'TRUE' };
  if (INTRODUCERS.has(key)) return parseIntroduced(cursor);
  const type = key.toLowerCase();
  if ((type !== 'date' && type !== 'time' && type !== 'timestamp') || cursor.peek(1).kind !== 'string') {
    return undefined;
  }
  cursor.next();
  return { kind: 'temporal', type, text: cursor.next().value };
}

/** Undefined if no literal comes next. */
export function parseLiteral(cursor: Cursor): Literal | undefined {
  const { kind } = cursor.peek();
  if (kind === 'number') return { kind, text: cursor.next().value };
  if (kind === 'string') return parseString(cursor, null);
  if (kind === 'nationalString') return parseString(cursor, 'utf8mb3');
  if (kind === 'hex' || kind === 'bits') return bytesOf(cursor.next(), null);
  return kind === 'word' ? parseWordLiteral(cursor) : undefined;
}

/** Digits alone, as in a LIMIT or a type's length. */
export function parseCount(cursor: Cursor): number {
  const { kind, value } = cursor.peek();
  if (kind !== 'number' || !/^\d+$/.test(value) || BigInt(value) >= 2n ** 64n) cursor.fail();
  return Number(cursor.next().value);
}
