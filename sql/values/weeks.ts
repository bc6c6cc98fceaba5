import { dayNumber, packDate, yearOf } from './calendar.js';

const [STARTS_MONDAY, NO_WEEK_ZERO, OTHER_FIRST_WEEK] = [1, 2, 4];

/** Monday is 0. */
export const weekdayOf = (day: number): number => (day + 5) % 7;

/** The day on which a year's week 1 begins: the first week with four days in the year, or the first whole one. */
export function firstWeekStart(year: number, mode: number): number {
  const newYear = dayNumber(packDate(year, 1, 1));
  const daysBefore = weekdayOf(newYear + (mode & STARTS_MONDAY ? 0 : 1));
  const needsFourDays = Boolean(mode & STARTS_MONDAY) !== Boolean(mode & OTHER_FIRST_WEEK);
  return newYear - daysBefore + (daysBefore > (needsFourDays ? 3 : 0) ? 7 : 0);
}

/** As YEARWEEK(), for a real date. */
export function yearWeekOf(date: number, mode: number): number {
  const day = dayNumber(date);
  let year = yearOf(date) + 1;
  while (firstWeekStart(year, mode) > day) year--;
  return year * 100 + Math.floor((day - firstWeekStart(year, mode)) / 7) + 1;
}

/** As WEEK(), for a real date. */
export function weekOf(date: number, mode: number): number {
  if (mode & NO_WEEK_ZERO) return yearWeekOf(date, mode) % 100;
  return Math.floor((dayNumber(date) - firstWeekStart(yearOf(date), mode)) / 7) + 1;
}
