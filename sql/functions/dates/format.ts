/** DATE_FORMAT and its relatives. A format is compiled once, into steps that write bytes. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { heldScale } from '../../types.js';
import { dayNumber, dayOf, dayOfYear, isRealDate, monthOf, SECONDS_PER_DAY, yearOf } from '../../values/calendar.js';
import type { Exact } from '../../values/exact.js';
import { writeNumber } from '../../values/spell.js';
import { Text } from '../../values/text.js';
import { weekdayOf, weekOf, yearWeekOf } from '../../values/weeks.js';
import { withCollation } from '../collations.js';
import { binary, type Context, defineOperation, momentsOf, type SqlFunction, unary } from '../operation.js';
import { opaqueText } from '../results.js';
import { newText, textConstant } from '../to-text.js';
import { beyondCalendar, dateIn, MICROSECOND_DIGITS, toDate, toTemporal, widened } from './conversions.js';
import { toTime } from './to-time.js';
import { isInCalendar } from './instants.js';
import { ENGLISH, TIME_NAMES, type TimeNames } from './locales.js';
import { standardFormat } from './standard-formats.js';

/** In characters. */
const LONGEST_FIELD = 9;
const MOST_BYTES_IN_FIELD = 24;

/** False if the date lacks what is asked for, which makes the result NULL. */
type Step = (out: Text, date: number, second: number, microsecond: number) => boolean;
type Field = (date: number, second: number, microsecond: number) => number;

const number =
  (width: number, field: Field): Step =>
  (out, date, second, microsecond) => {
    out.end = writeNumber(out.bytes, out.end, field(date, second, microsecond), width);
    return true;
  };

function word(words: readonly string[], field: Field): Step {
  const texts = words.map((text) => Text.of(Buffer.from(text)));
  return (out, date, second, microsecond) => {
    const text = texts[field(date, second, microsecond)];
    if (text) out.append(text);
    return text !== undefined;
  };
}

const real = (date: number): number => (isRealDate(date) ? date : beyondCalendar());
const weekday: Field = (date) => (date === 0 ? -1 : weekdayOf(dayNumber(real(date))));
const monthIndex: Field = (date) => monthOf(date) - 1;
const hour: Field = (_, second) => Math.floor(second / 3600);
const clockHour: Field = (_, second) => ((Math.floor(second / 3600) + 11) % 12) + 1;
const seconds = number(2, (_, second) => second % 60);
const ORDINALS = Array.from(
  { length: 32 },
  (_, day) => `${day}${(day < 10 || day > 19 ? ['th', 'st', 'nd', 'rd'][day % 10] : undefined) ?? 'th'}`,
);

const DATE_STEPS: Record<string, Step | undefined> = {
  Y: number(4, yearOf),
  y: number(2, (date) => yearOf(date) % 100),
  m: number(2, monthOf),
  c: number(1, monthOf),
  d: number(2, dayOf),
  e: number(1, dayOf),
  D: word(ORDINALS, dayOf),
  j: number(3, (date) => dayOfYear(real(date))),
  w: word('1234560'.split(''), weekday),
  U: number(2, (date) => weekOf(real(date), 0)),
  u: number(2, (date) => weekOf(real(date), 1)),
  V: number(2, (date) => weekOf(real(date), 2)),
  v: number(2, (date) => weekOf(real(date), 3)),
  X: number(4, (date) => Math.floor(yearWeekOf(real(date), 2) / 100)),
  x: number(4, (date) => Math.floor(yearWeekOf(real(date), 3) / 100)),
};

const NAMED_FIELDS: Record<string, Field | undefined> = { M: monthIndex, b: monthIndex, W: weekday, a: weekday };

const TIME_STEPS: Record<string, Step | undefined> = {
  H: number(2, hour),
  k: number(1, hour),
  h: number(2, clockHour),
  I: number(2, clockHour),
  l: number(1, clockHour),
  i: number(2, (_, second) => Math.floor(second / 60) % 60),
  S: seconds,
  s: seconds,
  f: number(6, (_, __, microsecond) => microsecond),
  p: word(['AM', 'PM'], (_, second) => Number(second % SECONDS_PER_DAY >= SECONDS_PER_DAY / 2)),
};

/** Specifiers, with their `%`, and the text between them. */
export function formatParts(format: string): string[] {
  const expanded = format.replace(/%./gs, (part) =>
    part === '%T' ? '%H:%i:%s' : part === '%r' ? '%h:%i:%s %p' : part,
  );
  return expanded.match(/%.|[^%]+|%/gsu) ?? [];
}

function stepFor(part: string, names: TimeNames): Step {
  const letter = part.startsWith('%') && part.length > 1 ? part.slice(1) : undefined;
  const named = letter && NAMED_FIELDS[letter];
  if (named) return word(names[letter as keyof TimeNames].split('|'), named);
  return (letter && (DATE_STEPS[letter] ?? TIME_STEPS[letter])) || word([letter ?? part], () => 0);
}

const formatted = defineOperation('formatDate', {
  create: (signature) => {
    const [value, format, locale] = signature.args;
    const moments = momentsOf(signature).given;
    const pattern = Buffer.from(format!.value as Uint8Array);
    const names = TIME_NAMES.get(Buffer.from(locale!.value as Uint8Array).toString())!;
    const steps = formatParts(pattern.toString()).map((part) => stepFor(part, names));
    const scale = heldScale(value!.type);
    const unit = 10 ** scale;
    const toMicroseconds = 10 ** (MICROSECOND_DIGITS - scale);
    const isTime = value!.type.kind === 'time';
    const out = new Text().reserve(1 + pattern.length + steps.length * MOST_BYTES_IN_FIELD);
    return (given: Exact) => {
      const date = isTime ? 0 : moments.dateOf(given);
      const time = isTime ? Math.abs(Number(given)) : moments.timeOf(given);
      const second = (time / unit) | 0;
      const microsecond = ((time - second * unit) * toMicroseconds) | 0;
      out.end = 0;
      if (given < 0) out.bytes[out.end++] = 0x2d;
      for (const step of steps) if (!step(out, date, second, microsecond)) return null;
      return out;
    };
  },
  offsets: 'moments',
  mayBeNull: () => true,
});

const usesAny = (steps: Record<string, unknown>, parts: readonly string[]): boolean =>
  parts.some((part) => part.startsWith('%') && steps[part.slice(1)]);

function localeOf({ lcTimeNames, collationConnection }: Context): string {
  const names = TIME_NAMES.get(lcTimeNames);
  const isSure = names === ENGLISH || (names !== undefined && collationConnection.startsWith('utf8'));
  return isSure ? lcTimeNames : decline('the names of months and days in this lc_time_names are not known');
}

function format(value: Expr, pattern: Expr, context: Context): Expr {
  const text = literalText(pattern) || decline('a date format is empty or not a constant');
  const parts = formatParts(text);
  const hasNames = usesAny(NAMED_FIELDS, parts);
  if (parts.some((part) => /^%[zZ]$/.test(part))) decline('a date format names the time zone');
  if (value.type.kind === 'time' && (hasNames || usesAny(DATE_STEPS, parts)))
    decline('a time is given the format of a date');
  const type = newText(text.length * LONGEST_FIELD, context);
  const locale = textConstant(hasNames ? localeOf(context) : 'en_US', context);
  return formatted({ ...type, showsNoDecimals: true }, value, withCollation(pattern, type), locale);
}

/** A format that shows no time is given just the date, which has few enough values to be formatted once each. */
export function dateFormat(value: Expr, pattern: Expr, context: Context): Expr {
  const moment = toTemporal(value, context);
  const showsTime = usesAny(TIME_STEPS, formatParts(literalText(pattern) ?? ''));
  return format(widened(showsTime ? moment : dateIn(moment)), pattern, context);
}

const inCalendar = defineOperation('inCalendar', {
  create: () => (date: number) => (isInCalendar(date) ? date : null),
  mayBeNull: () => true,
  range: ([date]) => date!,
});

export const formatFunctions: Record<string, SqlFunction> = {
  date_format: binary(dateFormat),
  get_format: binary(standardFormat),
  time_format: binary((value, pattern, context) => format(toTime(value), pattern, context)),
  monthname: unary((value, context) => dateFormat(toDate(value, context), textConstant('%M', context), context)),
  dayname: unary((value, context) => {
    const date = toDate(value, context);
    return opaqueText(dateFormat(inCalendar(date.type, date), textConstant('%W', context), context));
  }),
};
