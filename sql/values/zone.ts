import { decline } from '../errors.js';
import { SECONDS_PER_DAY } from './calendar.js';

export const LAST_32_BIT_SECOND = 2 ** 31 - 1;

/** A zone's offsets from UTC in seconds, and the instants at which each gives way to the next. They are days apart. */
export interface ZoneRules {
  readonly offsets: readonly number[];
  readonly changes: readonly number[];
  /** Whether it is the zone of the source's machine, whose C library decides what a repeated time means. */
  readonly isSystem?: boolean;
}

function periodAt({ changes }: ZoneRules, instant: number): number {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle]! <= instant) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function offsetAt(rules: ZoneRules, instant: number): number {
  if (instant > LAST_32_BIT_SECOND && rules.changes.length > 0) decline('a time past 2038 is in a named time zone');
  return rules.offsets[periodAt(rules, instant)]!;
}

/** The offsets under which a clock shows this time: none if clocks skip it, and two, by age, if they repeat it. */
export function offsetsShowing(rules: ZoneRules, local: number): number[] {
  const [before, after] = [offsetAt(rules, local - SECONDS_PER_DAY), offsetAt(rules, local + SECONDS_PER_DAY)];
  return before === after ? [before] : [before, after].filter((offset) => offsetAt(rules, local - offset) === offset);
}

/** Whether another instant has the same local time. */
export function isRepeated(rules: ZoneRules, instant: number): boolean {
  const { offsets, changes } = rules;
  const at = periodAt(rules, instant);
  if (at > 0 && instant - changes[at - 1]! < offsets[at - 1]! - offsets[at]!) return true;
  return at < changes.length && changes[at]! - instant <= offsets[at]! - offsets[at + 1]!;
}
