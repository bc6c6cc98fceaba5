/** STR_TO_DATE, for text that fits its format or plainly does not. The servers make different things of the rest. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { DATE, heldScale, type SqlType } from '../../types.js';
import {
  dateOfDayNumber,
  dayNumber,
  FIRST_DAY,
  fullYear,
  isRealDate,
  LAST_DAY,
  packDate,
} from '../../values/calendar.js';
import type { Text } from '../../values/text.js';
import { firstWeekStart } from '../../values/weeks.js';
import { binary, type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { toText } from '../to-text.js';
import { datetimeType, MICROSECOND_DIGITS, momentValue, temporalRange, timeType } from './conversions.js';
import { formatParts } from './format.js';
import { ENGLISH } from './locales.js';

type FieldName =
  | 'year'
  | 'month'
  | 'day'
  | 'dayOfYear'
  | 'weekYear'
  | 'week'
  | 'weekday'
  | 'hour'
  | 'clockHour'
  | 'half'
  | 'minute'
  | 'second'
  | 'microsecond';
type Fields = Partial<Record<FieldName, number>>;
type Specifier = readonly [field: FieldName, pattern: string, read?: (text: string) => number];

/** A number takes all the digits that it can, and never gives one back. */
const digits = (most: number): string => `\\d{${most}}|\\d{1,${most - 1}}(?!\\d)`;
const named = (field: FieldName, names: string, first: number): Specifier => [
  field,
  `(?:${names})(?![a-z])`,
  (text) => names.split('|').findIndex((name) => name.toLowerCase() === text.toLowerCase()) + first,
];
const twoDigits = (field: FieldName, letters: string) =>
  letters.split('').map((letter) => [letter, [field, digits(2)]]);

const SPECIFIERS: Record<string, Specifier | undefined> = {
  ...Object.fromEntries(
    [
      twoDigits('month', 'mc'),
      twoDigits('day', 'de'),
      twoDigits('week', 'Vv'),
      twoDigits('hour', 'Hk'),
      twoDigits('clockHour', 'hIl'),
      twoDigits('minute', 'i'),
      twoDigits('second', 'Ss'),
    ].flat(),
  ),
  Y: ['year', '\\d{4}'],
  y: ['year', '\\d\\d', (text) => fullYear(Number(text))],
  X: ['weekYear', '\\d{4}'],
  x: ['weekYear', '\\d{4}'],
  j: ['dayOfYear', digits(3)],
  f: ['microsecond', digits(6), (text) => Number(text.padEnd(6, '0'))],
  M: named('month', ENGLISH.M, 1),
  b: named('month', ENGLISH.b, 1),
  W: named('weekday', ENGLISH.W, 0),
  a: named('weekday', ENGLISH.a, 0),
  p: named('half', 'AM|PM', 0),
};

const misfit = (): never => decline('STR_TO_DATE of text that does not fit its format');
const dateOnDay = (day: number): number => (day >= FIRST_DAY && day <= LAST_DAY ? dateOfDayNumber(day) : misfit());

function dateIn({ year = 0, month = 0, day = 0, dayOfYear, weekYear, week, weekday }: Fields, mode: number): number {
  if (weekYear !== undefined || week !== undefined) {
    if (!weekYear || !week || week > 53 || weekday === undefined) return misfit();
    return dateOnDay(firstWeekStart(weekYear, mode) + (week - 1) * 7 + ((weekday + (mode === 2 ? 1 : 0)) % 7));
  }
  if (dayOfYear !== undefined)
    return year && dayOfYear ? dateOnDay(dayNumber(packDate(year, 1, 1)) + dayOfYear - 1) : misfit();
  return month <= 12 && day <= 31 && isRealDate(packDate(year, month, day)) ? packDate(year, month, day) : misfit();
}

function secondsIn({ hour, clockHour, half, minute = 0, second = 0 }: Fields): number {
  const fits = clockHour === undefined ? half === undefined : clockHour >= 1 && clockHour <= 12 && hour === undefined;
  const hours = hour ?? ((clockHour ?? 0) % 12) + 12 * (half ?? 0);
  return fits && hours < 24 && minute < 60 && second < 60 ? hours * 3600 + minute * 60 + second : misfit();
}

function compile(format: string): { pattern: RegExp; specifiers: Specifier[] } {
  const specifiers: Specifier[] = [];
  const pieces = formatParts(format).map((part) => {
    if (!part.startsWith('%'))
      return part
        .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
        .replace(/[a-z]/gi, (letter) => (letter === 'T' ? letter : decline('STR_TO_DATE with letters in its format')));
    const specifier = SPECIFIERS[part.slice(1)] ?? decline('STR_TO_DATE with a rare specifier');
    specifiers.push(specifier);
    return `(${specifier[1].replace(/(?<!\\|\[|-)[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)})`;
  });
  return { pattern: new RegExp(`^${pieces.join('')}$`), specifiers };
}

const DIGITS_READ: Record<string, number | undefined> = {
  Y: 4,
  y: 2,
  m: 2,
  c: 2,
  d: 2,
  e: 2,
  H: 2,
  k: 2,
  i: 2,
  s: 2,
  S: 2,
};

/** Matches text that follows the format up to a letter in place of a number, or to the wrong separator. */
function sureMisfits(format: string): RegExp {
  const never = '(?!)';
  const pattern = formatParts(format).reduceRight((rest, part) => {
    const most = part.startsWith('%') && DIGITS_READ[part.slice(1)];
    if (most) return `(?:[a-zA-Z]|(?:${digits(most)})${rest})`;
    return /^[-/:.,]$/.test(part) ? `(?:(?![${part}])[!-~]|[${part}]${rest})` : never;
  }, never);
  return new RegExp(`^${pattern}`);
}

const isOutOfRange = ({ month = 0, day = 0, hour = 0, minute = 0, second = 0, dayOfYear, week }: Fields): boolean =>
  dayOfYear === undefined && week === undefined && (month > 12 || day > 31 || hour > 23 || minute > 59 || second > 59);

const parsed = defineOperation('strToDate', {
  create: ({ type, args }) => {
    const format = Buffer.from(args[1]!.value as Uint8Array).toString();
    const { pattern, specifiers } = compile(format);
    const mode = format.includes('%V') ? 2 : 3;
    const misfits = sureMisfits(format);
    return (text: Text, _format: Text, refusesEmpty: number) => {
      const spelling = text.toString('utf8');
      const match = pattern.exec(spelling);
      if (!match) return misfits.test(spelling) || (refusesEmpty && spelling === '') ? null : misfit();
      const fields: Fields = {};
      specifiers.forEach(([field, , read = Number], i) => (fields[field] = read(match[i + 1]!)));
      if (isOutOfRange(fields)) return null;
      const fraction = heldScale(type) > 0 ? String(fields.microsecond).padStart(MICROSECOND_DIGITS, '0') : '';
      const date = type.kind === 'time' ? 0 : dateIn(fields, mode);
      return momentValue({ date, clock: { seconds: secondsIn(fields), fraction } }, type);
    };
  },
  mayBeNull: () => true,
  range: (_, { type }) => temporalRange(type),
});

function resultType(format: string): SqlType {
  const scale = format.includes('%f') ? MICROSECOND_DIGITS : 0;
  if (!/%[HkhIliSsfTr]/.test(format)) return DATE;
  return /%[YyXxmcMbdejVvWa]/.test(format) ? datetimeType(scale) : timeType(scale);
}

function strToDate(text: Expr, pattern: Expr, context: Context): Expr {
  const format = literalText(pattern) ?? decline('a date format is not a constant');
  const type = resultType(format);
  const mixesWeeks = /%[XV]/.test(format) && /%[xv]/.test(format);
  if (mixesWeeks || (type.kind === 'time' && context.sqlMode.includes('NO_ZERO')))
    decline('STR_TO_DATE with such a format');
  compile(format);
  // Empty text is the zero date, which MariaDB refuses or not by the function around it.
  const refusesEmpty = isMysql(context) && context.sqlMode.includes('NO_ZERO_DATE');
  return parsed(type, toText(text, context), pattern, integer(Number(refusesEmpty)));
}

export const parsingFunctions: Record<string, SqlFunction> = { str_to_date: binary(strToDate) };
