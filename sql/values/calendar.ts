/**
 * A DATE is `year << 9 | month << 5 | day`: it orders as dates do, and zero dates and parts fit.
 * A DATETIME is that times 86,400 plus the second of the day, scaled by its fraction's digits.
 */
export const SECONDS_PER_DAY = 86_400;

export function packDate(year: number, month: number, day: number): number {
  return (year << 9) | (month << 5) | day;
}

export const yearOf = (date: number): number => date >> 9;
export const monthOf = (date: number): number => (date >> 5) & 15;
export const dayOf = (date: number): number => date & 31;
