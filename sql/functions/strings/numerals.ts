/** Numbers spelled in another base, or with marks between thousands. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { DOUBLE, heldScale, isDateOrTime } from '../../types.js';
import { Text } from '../../values/text.js';
import { decimalType, requireSureDigits, wholeDigits } from '../decimals.js';
import { constantInteger, type Context, type SqlFunction, unary } from '../operation.js';
import { roundDouble, SURE_DIGITS } from '../rounding.js';
import { integer, relabel, shift } from '../scaled-integers.js';
import { toInteger, toNumber } from '../to-number.js';
import { newText, textConstant, toText } from '../to-text.js';
import { defineSpelling, toCount } from './characters.js';

/** A negative base means a signed number. */
const rebased = defineSpelling('conv', (text: Text, from: number, to: number) => {
  if (text.length === 0 || [from, to].some((base) => Math.abs(base) < 2 || Math.abs(base) > 36)) return null;
  const [, sign, digits] = /^\s*([+-]?)([\da-z]*)/i.exec(text.toString('latin1').replace(/\xa0/g, '?'))!;
  let size = 0n;
  for (const digit of digits!) {
    const value = parseInt(digit, Math.abs(from));
    if (Number.isNaN(value)) break;
    size = size * BigInt(Math.abs(from)) + BigInt(value);
    if (size >= 2n ** 64n || (from < 0 && size >= 2n ** 63n + (sign === '-' ? 1n : 0n)))
      decline('CONV of a number of more than 64 bits');
  }
  const value = sign === '-' ? -size : size;
  return (to < 0 ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value)).toString(Math.abs(to)).toUpperCase();
});

function conv([arg, from, to]: readonly Expr[], context: Context): Expr {
  const { type } = arg!;
  if (isDateOrTime(type) || 'asNumber' in type)
    decline('CONV of a date, a hexadecimal literal or a conditional of mixed types');
  if (type.kind === 'bit') return conv([toInteger(arg!), integer(10), to!], context);
  return rebased(newText(65, context), toText(arg!, context), toCount(from!), toCount(to!));
}

/** The decimal point, then what is between thousands, and the locales that have these on both servers. */
const PUNCTUATION: readonly (readonly [marks: string, locales: string])[] = [
  ['.,', 'en_us en_gb en_ca en_au es_mx ja_jp zh_cn'],
  [',.', 'de_de es_es da_dk id_id tr_tr'],
  [',', 'de_at fr_fr it_it nl_nl pl_pl pt_br pt_pt'],
  [', ', 'ru_ru sv_se'],
  [".'", 'de_ch'],
];

const punctuated = defineSpelling('groupThousands', (text: Text, marks: Text) => {
  const [point, separator = ''] = marks.toString('latin1');
  const [whole, fraction] = text.toString('latin1').split('.');
  return whole!.replace(/\B(?=(?:\d{3})+$)/g, separator) + (fraction === undefined ? '' : point! + fraction);
});

function marksOf(locale: Expr | undefined): string {
  const name = locale ? literalText(locale)?.toLowerCase() : 'en_us';
  const found = PUNCTUATION.find(([, locales]) => locales.split(' ').some((each) => each === name));
  return found?.[0] ?? decline('FORMAT in a rare locale, or one that is not a constant');
}

function format([arg, placesArg, locale]: readonly Expr[], context: Context): Expr {
  const places = Math.max(0, constantInteger(toInteger(placesArg!), 'the number of places of FORMAT'));
  if (places > 30) decline('FORMAT with very many places');
  if (isDateOrTime(arg!.type)) decline('FORMAT of a date or time');
  const value = toNumber(arg!);
  if (places >= SURE_DIGITS) requireSureDigits(value);
  const rounded =
    value.type.kind === 'double'
      ? relabel({ ...DOUBLE, decimals: places }, roundDouble(value, integer(places), context))
      : shift(decimalType(wholeDigits(value.type) + 1, places), value, places - heldScale(value.type));
  return punctuated(newText(128, context), toText(rounded, context), textConstant(marksOf(locale), context));
}

export const numeralFunctions: Record<string, SqlFunction> = {
  conv: { arity: [3, 3], bind: conv },
  bin: unary((arg, context) => conv([arg, integer(10), integer(2)], context)),
  oct: unary((arg, context) => conv([arg, integer(10), integer(8)], context)),
  format: { arity: [2, 3], bind: format },
};
