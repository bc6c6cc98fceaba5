import type { ZoneRules } from './values/zone.js';

/** Where the two servers differ, Myriad follows the one it stands before. Standalone follows MySQL 8. */
export interface Dialect {
  readonly flavor: 'mariadb' | 'mysql';
  /** As in versioned comments: 101119 is 10.11.19. */
  readonly version: number;
}

/** The connection state that can change what a SELECT means or how its result is spelled. */
export interface Session {
  readonly dialect: Dialect;
  readonly database: string | null;
  /** `@@sql_mode`, as the server prints it. */
  readonly sqlMode: string;
  readonly collationConnection: string;
  /** `@@character_set_results`. */
  readonly resultCharset: string;
  readonly divPrecisionIncrement: number;
  /** `@@time_zone`: an offset, a zone's name, or SYSTEM. */
  readonly timeZone: string;
  /** `@@system_time_zone`, which is only an abbreviation such as UTC or CET. */
  readonly systemTimeZone: string;
  /** The named zones that statements have needed. Null for one that the source lacks, or that counts leap seconds. */
  readonly zones?: Readonly<Record<string, ZoneRules | null>>;
  readonly groupConcatMaxLength: number;
  readonly lcTimeNames: string;
  readonly defaultWeekFormat: number;
  /** Set if `@@optimizer_switch` has `derived_merge=off`. */
  readonly storesDerivedTables?: boolean;
  /** `@@sql_select_limit`, or null when there is none. */
  readonly selectLimit: number | null;
}
