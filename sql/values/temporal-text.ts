/** Dates and times in the spellings on which the servers agree. They guess at others, each in its own way. */
import { decline } from '../errors.js';
import { daysInMonth, fullYear, LAST_HOUR, packDate } from './calendar.js';

export interface Clock {
  readonly seconds: number;
  /** The digits after the point. */
  readonly fraction: string;
}

export interface Moment {
  readonly date: number;
  readonly clock?: Clock;
}

const DELIMITED =
  /^ *(\d{4}|\d\d)[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?)?)? *$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(?:\.(\d{1,6}))?)?$/;
const TIME = /^(-?)(?:(\d\d?) (?=\d\d))?(\d{1,3}):(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?$/;
const WORDS = /^([a-z]|$)/i;
/** Too few numbers for a date. Around a point, MySQL splits a longer run of digits into several. */
const FEW_NUMBERS = /^ *[-+.]?(?:\d{1,4}(?:[-/:, a-su-z][a-su-z]*(?:\d{1,4}[a-su-z]*)?)?|\d\d?\.\d\d?)? *$/i;
/** Such as 12/31/2024 or 12:34:56. */
const THREE_NUMBERS = /^\d{1,4}[-/:](\d\d?)[-/:](\d{1,4})(?: \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)?$/i;

const secondsOf = (hours: number, minutes: number, seconds: number): number => hours * 3600 + minutes * 60 + seconds;

function isNoDate(text: string): boolean {
  const [, month, day] = THREE_NUMBERS.exec(text) ?? [];
  return Number(month) > 12 || Number(day) > 31 || WORDS.test(text) || FEW_NUMBERS.test(text);
}

/**
 * Null for what the servers agree is no date. The result may have zero parts. `checksDays` says that sql_mode is known
 * to refuse a day that its month lacks.
 */
export function parseMoment(text: string, checksDays = false): Moment | null {
  const match = DELIMITED.exec(text) ?? COMPACT.exec(text);
  if (!match) return isNoDate(text) ? null : decline('a date is not spelled YYYY-MM-DD [hh:mm:ss]');
  const [written = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1)
    .map((part) => Number(part ?? 0));
  const year = match[1]!.length === 2 && month > 0 ? fullYear(written) : written;
  if (month > 12 || day > 31 || hour > 23 || minute > 59 || second > 59) return null;
  if (month > 0 && day > daysInMonth(year, month))
    return checksDays && year > 0 ? null : decline('a date names a day that its month lacks');
  const date = packDate(year, month, day);
  if (match[4] === undefined) return { date };
  return { date, clock: { seconds: secondsOf(hour, minute, second), fraction: match[7] ?? '' } };
}

/** The servers read neither a date nor a time from it. */
export const isWords = (text: string): boolean => WORDS.test(text);

/** Undefined unless the text is a TIME with colons. */
export function parseTime(text: string): (Clock & { readonly sign: 1 | -1 }) | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(2).map((part) => Number(part ?? 0));
  if (days * 24 + hours >= LAST_HOUR + (match[6] ? 0 : 1) || minutes > 59 || seconds > 59) return undefined;
  return { sign: match[1] ? -1 : 1, seconds: secondsOf(days * 24 + hours, minutes, seconds), fraction: match[6] ?? '' };
}

/** The digits YYYYMMDD[hhmmss] that an integer stands for as a date, or none. */
export function dateDigitsOf(number: number): string {
  if (number < 0 || number >= 1e14 || (number > 0 && number < 101)) return '';
  const digits = String(number);
  if (digits.length === 8 || digits.length === 14) return digits;
  if (number === 0 || digits.length === 7 || digits.length === 13) decline('a number is a date before the year 1000');
  const short = digits.padStart(digits.length < 8 ? 6 : 12, '0');
  return fullYear(Number(short.slice(0, 2))) + short.slice(2);
}

/** The seconds that an integer hhmmss stands for as a time, if any. */
export function secondsOfDigits(number: number): number | null {
  const size = Math.abs(number);
  const [hours, minutes, seconds] = [Math.floor(size / 1e4), Math.floor(size / 100) % 100, size % 100];
  if (hours > LAST_HOUR) decline('a number is too large for a time');
  return minutes > 59 || seconds > 59 ? null : Math.sign(number) * secondsOf(hours, minutes, seconds);
}
