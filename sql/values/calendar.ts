/**
 * A DATE is `year << 9 | month << 5 | day`: it orders as dates do, and zero dates and parts fit.
 * A DATETIME is that times 86,400 plus the second of the day, scaled by its fraction's digits.
 */
export const SECONDS_PER_DAY = 86_400;
/** On average. A year's first day is within a few days of that many times its number. */
export const DAYS_PER_YEAR = 365.2425;
/** Of a TIME. */
export const LAST_HOUR = 838;

export function packDate(year: number, month: number, day: number): number {
  return (year << 9) | (month << 5) | day;
}

export const yearOf = (date: number): number => date >> 9;
export const monthOf = (date: number): number => (date >> 5) & 15;
export const dayOf = (date: number): number => date & 31;

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** False for zero dates and parts, for days that a month lacks, and for year 0, where the servers' calendars are odd. */
export function isRealDate(date: number): boolean {
  const year = yearOf(date);
  const month = monthOf(date);
  const day = dayOf(date);
  return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
}

/** How far a stored date is from the calendar, in rising order. The date that is all zeros is not odd. */
export const ODDNESS = { none: 0, zeroPart: 1, missingDay: 2 };

export function oddnessOf(date: number): number {
  if (isRealDate(date)) return ODDNESS.none;
  return monthOf(date) === 0 || dayOf(date) === 0 ? ODDNESS.zeroPart : ODDNESS.missingDay;
}

// Counting years from March puts the leap day last, so that a month's first day is a linear function of the month.
const daysBeforeMarch = (year: number): number => year * 365 + (year >> 2) - ((year / 100) | 0) + ((year / 400) | 0);
const daysSinceMarch = (monthsSinceMarch: number): number => ((153 * monthsSinceMarch + 2) / 5) | 0;
const FIRST_MARCH = 60;

/** As TO_DAYS(), for a real date. */
export function dayNumber(date: number): number {
  const month = monthOf(date);
  const year = yearOf(date) - (month < 3 ? 1 : 0);
  return FIRST_MARCH + daysBeforeMarch(year) + daysSinceMarch((month + 9) % 12) + dayOf(date) - 1;
}

export function dateOfDayNumber(number: number): number {
  const days = (number - FIRST_MARCH) | 0;
  let year = Math.floor((days + 2) / DAYS_PER_YEAR) | 0;
  if (daysBeforeMarch(year) > days) year--;
  const sinceMarch = days - daysBeforeMarch(year);
  const months = ((5 * sinceMarch + 2) / 153) | 0;
  return packDate(year + (months >= 10 ? 1 : 0), ((months + 2) % 12) + 1, sinceMarch - daysSinceMarch(months) + 1);
}

/** What a YEAR holds besides zero. */
export const [FIRST_YEAR, LAST_YEAR] = [1901, 2155];

/** What a year written with two digits means. */
export const fullYear = (year: number): number => year + (year < 70 ? 2000 : 1900);

export const dayOfYear = (date: number): number => dayNumber(date) - dayNumber(packDate(yearOf(date), 1, 1)) + 1;

export const LAST_DATE = packDate(9999, 12, 31);
export const FIRST_DAY = dayNumber(packDate(1, 1, 1));
export const LAST_DAY = dayNumber(LAST_DATE);
export const EPOCH_DAY = dayNumber(packDate(1970, 1, 1));
