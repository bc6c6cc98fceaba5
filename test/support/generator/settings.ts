import type { Dice } from '../dice.js';
import { MADE_UP_ZONE } from './zone.js';

const VALUES = {
  time_zone: ["'+00:00'", "'-08:00'", `'${MADE_UP_ZONE}'`],
  sql_mode: ['DEFAULT', 'DEFAULT', 'TRADITIONAL', "''", "'ANSI,NO_UNSIGNED_SUBTRACTION'"],
  div_precision_increment: ['DEFAULT', 'DEFAULT', 'DEFAULT', '0', '7', '12'],
  group_concat_max_len: ['DEFAULT', 'DEFAULT', '12'],
  default_week_format: ['DEFAULT', '3'],
};
const COLLATIONS = ['', '', ' COLLATE utf8mb4_general_ci', ' COLLATE utf8mb4_unicode_ci', ' COLLATE utf8mb4_bin'];

/** Statements that give a session its settings. */
export function generateSettings(dice: Dice): string[] {
  const assignments = Object.entries(VALUES).map(([name, values]) => `${name} = ${dice.pick(values)}`);
  return [`SET NAMES utf8mb4${dice.pick(COLLATIONS)}`, `SET ${assignments.join(', ')}`];
}
