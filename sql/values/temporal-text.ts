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
const NO_DATE = /^([a-z]|$)/i;

const secondsOf = (hours: number, minutes: number, seconds: number): number => hours * 3600 + minutes * 60 + seconds;

/** Null for what the servers agree is no date. The result may have zero parts. */
export function parseMoment(text: string): Moment | null {
  const match = DELIMITED.exec(text) ?? COMPACT.exec(text);
  if (!match) return NO_DATE.test(text) ? null : decline('a date is not spelled YYYY-MM-DD [hh:mm:ss]');
  const [written = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1)
    .map((part) => Number(part ?? 0));
  const year = match[1]!.length === 2 && month > 0 ? fullYear(written) : written;
  if (month > 12 || day > 31 || hour > 23 || minute > 59 || second > 59) return null;
  if (month > 0 && day > daysInMonth(year, month)) decline('a date names a day that its month lacks');
  const date = packDate(year, month, day);
  if (match[4] === undefined) return { date };
  return { date, clock: { seconds: secondsOf(hour, minute, second), fraction: match[7] ?? '' } };
}

/** Undefined unless the text is a TIME with colons. */
export function parseTime(text: string): (Clock & { readonly sign: 1 | -1 }) | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(2).map((part) => Number(part ?? 0));
  if (days * 24 + hours >= LAST_HOUR + (match[6] ? 0 : 1) || minutes > 59 || seconds > 59) return undefined;
  return { sign: match[1] ? -1 : 1, seconds: secondsOf(days * 24 + hours, minutes, seconds), fraction: match[6] ?? '' };
}
