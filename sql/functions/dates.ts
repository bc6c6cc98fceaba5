import { decline } from '../errors.js';
import type { Expr } from '../expression.js';
import { BIGINT, DATE, type DatetimeType, heldScale, INT } from '../types.js';
import * as calendar from '../values/calendar.js';
import {
  addExact,
  divideExact,
  type Exact,
  multiplyExact,
  powerOfTen,
  rangeOf,
  remainderExact,
} from '../values/exact.js';
import { toDate, toDatetime, toInteger, toTemporal, toText } from './conversions.js';
import { binary, type Context, defineOperation, type SqlFunction, unary } from './operation.js';
import * as scaled from './scaled-integers.js';

const { SECONDS_PER_DAY, dayOf, monthOf, packDate, yearOf } = calendar;
const LAST_DATE = packDate(9999, 12, 31);
const [FIRST_DAY, LAST_DAY] = [packDate(1, 1, 1), LAST_DATE].map(calendar.dayNumber) as [number, number];

const beyondCalendar = (): never => decline('date arithmetic on or to a date that is not in the calendar');

/** NULL for the zero date, as on both servers. They differ on other unreal dates. */
function dayNumberOf(date: number): number | null {
  if (calendar.isRealDate(date)) return calendar.dayNumber(date);
  return date === 0 ? null : beyondCalendar();
}

function addDays(date: number, days: number): number | null {
  const day = dayNumberOf(date);
  if (day === null || day + days > LAST_DAY) return null;
  return day + days < FIRST_DAY ? beyondCalendar() : calendar.dateOfDayNumber(day + days);
}

function addMonths(date: number, months: number): number | null {
  if (dayNumberOf(date) === null) return null;
  const total = yearOf(date) * 12 + monthOf(date) - 1 + months;
  const [year, month] = [Math.floor(total / 12), (total % 12) + 1];
  if (year > 9999) return null;
  return year < 1 ? beyondCalendar() : packDate(year, month, Math.min(dayOf(date), calendar.daysInMonth(year, month)));
}

/** `step` moves a date, given the second of the day, and gives the new date and second as one DATETIME(0). */
function defineInterval(name: string, step: (date: number, second: number, amount: number) => number | null) {
  return defineOperation(name, {
    create: ({ type }) => {
      const unit = powerOfTen(heldScale(type));
      if (type.kind === 'date') {
        return (date: number, amount: Exact) => {
          const moved = step(date, 0, Number(amount));
          return moved === null ? null : moved / SECONDS_PER_DAY;
        };
      }
      return (value: Exact, amount: Exact) => {
        const seconds = Number(divideExact(value, unit));
        const moved = step(Math.floor(seconds / SECONDS_PER_DAY), seconds % SECONDS_PER_DAY, Number(amount));
        return moved === null ? null : addExact(multiplyExact(moved, unit), remainderExact(value, unit));
      };
    },
    mayBeNull: () => true,
    range: (_, { type }) =>
      rangeOf(0, type.kind === 'date' ? LAST_DATE : (LAST_DATE + 1) * SECONDS_PER_DAY * 10 ** heldScale(type)),
  });
}

const at = (date: number | null, second: number): number | null =>
  date === null ? null : date * SECONDS_PER_DAY + second;
const byMonths = defineInterval('addMonths', (date, second, months) => at(addMonths(date, months), second));
const bySeconds = defineInterval('addSeconds', (date, second, seconds) => {
  const days = Math.floor((second + seconds) / SECONDS_PER_DAY);
  return at(addDays(date, days), second + seconds - days * SECONDS_PER_DAY);
});

const UNITS: Record<string, [typeof byMonths, number] | undefined> = {
  year: [byMonths, 12],
  quarter: [byMonths, 3],
  month: [byMonths, 1],
  week: [bySeconds, 7 * SECONDS_PER_DAY],
  day: [bySeconds, SECONDS_PER_DAY],
  hour: [bySeconds, 3600],
  minute: [bySeconds, 60],
  second: [bySeconds, 1],
};

/** Past this the servers wrap or clip an interval, each in its own way. */
const LONGEST_INTERVAL = 2 ** 31 - 1;

export function addInterval(start: Expr, amount: Expr, unit: string, sign: 1 | -1, context: Context): Expr {
  const [move, size] = UNITS[unit] ?? decline(`the interval unit ${unit.toUpperCase()} is not supported`);
  if (amount.type.kind === 'decimal') decline('an interval with a fraction');
  const date = toTemporal(start);
  const needsTime = move === bySeconds && size < SECONDS_PER_DAY && date.type.kind === 'date';
  const value = needsTime ? toDatetime(date, { kind: 'datetime', scale: 0 }) : date;
  const count = scaled.declineOutside(toInteger(amount), -LONGEST_INTERVAL, LONGEST_INTERVAL);
  const result = move(value.type, value, scaled.multiply(BIGINT, count, scaled.integer(sign * size)));
  if (start.type.kind !== 'string') return result;
  return heldScale(value.type) === 0 ? toText(result, context) : decline('date arithmetic on text with a fraction');
}

function defineDatePart(name: string, of: (date: number) => number, inline: (date: string) => string, most?: number) {
  const operation = defineOperation(name, {
    create: () => of,
    inline: ([date]) => inline(date!),
    range: ([date]) => (most ? rangeOf(0, most) : rangeOf(of(date!.min), of(date!.max))),
  });
  return (value: Expr): Expr => operation(INT, toDate(value));
}

function timePart(seconds: number, wrap: number) {
  return (arg: Expr): Expr => {
    const value = toTemporal(arg);
    const type: DatetimeType = { kind: 'datetime', scale: heldScale(value.type) };
    const units = scaled.quotient(BIGINT, toDatetime(value, type), scaled.integer(seconds * 10 ** type.scale));
    return scaled.remainder(INT, units, scaled.integer(wrap));
  };
}

const month = defineDatePart('month', monthOf, (date) => `(${date} >> 5) & 15`, 12);
const day = defineDatePart('day', dayOf, (date) => `${date} & 31`, 31);

const PARTS: Record<string, ((value: Expr) => Expr) | undefined> = {
  year: defineDatePart('year', yearOf, (date) => `${date} >> 9`),
  quarter: (value) => scaled.quotient(INT, scaled.add(INT, month(value), scaled.integer(2)), scaled.integer(3)),
  month,
  day,
  hour: timePart(3600, 24),
  minute: timePart(60, 60),
  second: timePart(1, 60),
};

export function extract(unit: string, value: Expr): Expr {
  return (PARTS[unit] ?? decline(`EXTRACT(${unit.toUpperCase()}) is not supported`))(value);
}

const toDays = defineOperation('toDays', {
  create: () => dayNumberOf,
  mayBeNull: () => true,
  range: () => rangeOf(FIRST_DAY, LAST_DAY),
});
const days = (value: Expr): Expr => toDays(BIGINT, toDate(value));

/** Whether a zero date survives the cast depends on the server and its sql_mode. */
const realDate = defineOperation('realDate', {
  create: () => (date: number) => (calendar.isRealDate(date) ? date : beyondCalendar()),
  range: ([date]) => date!,
});
export const castToDate = (value: Expr): Expr => realDate(DATE, toDate(value));

export const dateFunctions: Record<string, SqlFunction> = {
  ...Object.fromEntries(Object.keys(PARTS).map((unit) => [unit, unary((value) => extract(unit, value))])),
  dayofmonth: unary(day),
  date: unary(castToDate),
  to_days: unary(days),
  datediff: binary((later, earlier) => scaled.subtract(BIGINT, days(later), days(earlier))),
};
