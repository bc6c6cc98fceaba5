import { DAYS, type Window } from '../api/autoscaling.js';

const MINUTES_A_DAY = 24 * 60;
const MINUTES_A_WEEK = 7 * MINUTES_A_DAY;

/** Making a format takes far longer than using one. */
const formats = new Map<string, Intl.DateTimeFormat>();

/**
 * The first window that is open. Each is judged by what its zone's clocks show, so a change to or from summer time
 * makes a window that spans it an hour shorter or longer.
 */
export function openWindow(windows: readonly Window[], now: number): Window | undefined {
  return windows.find(({ days, start, end, timeZone }) => {
    const minute = minuteOfWeek(now, timeZone);
    const length = minuteOfDay(end) - minuteOfDay(start) + (end < start ? MINUTES_A_DAY : 0);
    return days.some((day) => {
      const opens = DAYS.indexOf(day) * MINUTES_A_DAY + minuteOfDay(start);
      return (minute - opens + MINUTES_A_WEEK) % MINUTES_A_WEEK < length;
    });
  });
}

function minuteOfDay(clockTime: string): number {
  return Number(clockTime.slice(0, 2)) * 60 + Number(clockTime.slice(3));
}

function minuteOfWeek(now: number, timeZone: string): number {
  if (!formats.has(timeZone)) {
    const fields = { weekday: 'short', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
    formats.set(timeZone, new Intl.DateTimeFormat('en-US', { timeZone, ...fields }));
  }
  const shown = formats.get(timeZone)!.format(now);
  return DAYS.findIndex((day) => shown.startsWith(day)) * MINUTES_A_DAY + minuteOfDay(shown.slice(-5));
}
