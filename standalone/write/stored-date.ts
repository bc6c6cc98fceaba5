import type { Session } from '../../sql/session.js';
import type { DatetimeType, DateType, TimeType } from '../../sql/types.js';
import { unsupported } from '../grammar.js';
import { inUtc, parseDate, spellDate, spellInstant } from '../import/dates.js';
import { roundedNumber } from './stored-number.js';

const [FIRST_TIMESTAMP, LAST_TIMESTAMP] = ['1970-01-01 00:00:01', '2038-01-19 03:14:07'];
const ZERO_DATETIME = '0000-00-00 00:00:00';
const DIGITS_ONLY = /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?(?=\.|$)/;

function offsetOf({ timeZone }: Session): string {
  if (/^(?:SYSTEM|UTC|GMT)$/i.test(timeZone)) return '+00:00';
  const [, sign, hours, minutes] =
    /^([-+])(\d\d?):(\d\d)$/.exec(timeZone) ?? unsupported('writing a TIMESTAMP in a named time zone');
  return `${sign}${hours!.padStart(2, '0')}:${minutes}`;
}

function isAllowed(day: string, { sqlMode }: Session): boolean {
  if (day === '0000-00-00') return !sqlMode.includes('NO_ZERO_DATE');
  return !day.includes('-00') || !sqlMode.includes('NO_ZERO_IN_DATE');
}

/** SQL writes the year first. A fraction is rounded, which can carry as far as the year. */
export function storedDate(text: string, type: DateType | DatetimeType, session: Session): string | undefined {
  const punctuated = text.replace(
    DIGITS_ONLY,
    (_, ...[y, m, d, hh = '00', mm = '00', ss = '00']: string[]) => `${y}-${m}-${d} ${hh}:${mm}:${ss}`,
  );
  const date = /^\d{4}[-/.][\d\-/.:T ]+$/.test(punctuated) ? parseDate(punctuated) : undefined;
  if (!date || date.offset) return undefined;
  const written = spellDate({ ...date, fraction: '' }, undefined, true)!;
  const day = written.split(' ')[0]!;
  if (!isAllowed(day, session)) return undefined;
  if (type.kind === 'date') return day;

  const rounded = roundedNumber(`0.${date.fraction}`, type.scale);
  const carries = rounded?.startsWith('1');
  const real = carries ? inUtc(written, '+00:00') : written;
  const local = real && carries ? spellInstant(Date.parse(`${real.replace(' ', 'T')}Z`) + 1000) : real;
  if (!local || !rounded) return undefined;
  if (!type.isTimestamp || local === ZERO_DATETIME) return local + rounded.slice(1);
  const utc = inUtc(local, offsetOf(session));
  return utc && utc >= FIRST_TIMESTAMP && utc <= LAST_TIMESTAMP ? utc + rounded.slice(1) : undefined;
}

export function storedTime(text: string, { scale }: TimeType): string | undefined {
  const match = /^(?:\d{4}-\d\d-\d\d |(-))?(\d{1,3}):([0-5]\d)(?::([0-5]\d)(\.\d{1,20})?)?$/.exec(text);
  if (!match) return undefined;
  const [, minus = '', hours, minutes, seconds = '0', fraction = ''] = match;
  const total = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  const [whole, digits] = roundedNumber(`${total}${fraction}`, scale)!.split('.');
  const parts = [Number(whole) / 3600, (Number(whole) / 60) % 60, Number(whole) % 60];
  return `${minus}${parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':')}${digits ? `.${digits}` : ''}`;
}
