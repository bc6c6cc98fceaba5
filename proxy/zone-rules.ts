/**
 * Learns a time zone's rules from how the source converts. That needs no privilege, holds for SYSTEM too, and sees the
 * rules as the server has them in memory, where they stay until it stops. So they are kept as long as the connection.
 */
import { LAST_32_BIT_SECOND, type ZoneRules } from '../sql/values/zone.js';
import type { ProxyConnection } from './connection.js';
import { ask, valuesOf, valuesQuery } from './source-replies.js';
import type { Statement } from './statement.js';

const NAME = /^[\w+:/-]{1,64}$/;
const MOST_ZONES = 8;
/** Each round cuts the spans in which the offset changes into this many. */
const PARTS = 64;
/** The first is three days. No zone has changed twice in so short a time since 1970. */
const STEPS = [PARTS ** 3, PARTS ** 2, PARTS, 1];
const MOST_CHANGES = 500;
/** A zone that counts leap seconds changes by less. */
const SMALLEST_CHANGE = 30;

const multiples = (step: number, length: number): number[] => Array.from({ length }, (_, i) => i * step);
const tableOf = (values: readonly number[]): string => `(${values.map((n) => `SELECT ${n} n`).join(' UNION ALL ')})`;

function offsetAt(instant: string, zone: string): string {
  const utc = `TIMESTAMP '1970-01-01 00:00:00' + INTERVAL LEAST(GREATEST(${instant}, 1), ${LAST_32_BIT_SECOND}) SECOND`;
  return `TIMESTAMPDIFF(SECOND, ${utc}, CONVERT_TZ(${utc}, '+00:00', '${zone}'))`;
}

async function readRules(connection: ProxyConnection, zone: string): Promise<ZoneRules | null> {
  const first = valuesOf(await ask(connection, valuesQuery([offsetAt('1', zone)])))?.[0];
  if (first === undefined) return null;
  let starts = multiples(PARTS ** 4, 2 ** 31 / PARTS ** 4);
  let later: number[] = [];
  for (const step of STEPS) {
    if (starts.length === 0) break;
    const [before, after] = [offsetAt('s.n + p.n', zone), offsetAt(`s.n + p.n + ${step}`, zone)];
    const reply = await ask(
      connection,
      `SELECT CAST(s.n + p.n AS BINARY), CAST(${after} AS BINARY) FROM ${tableOf(starts)} s, ${tableOf(multiples(step, PARTS))} p
      WHERE ${before} <> ${after} ORDER BY s.n + p.n LIMIT ${MOST_CHANGES}`,
    );
    if (reply.kind === 'error' || reply.rows.length === MOST_CHANGES) return null;
    [starts = [], later = []] = [0, 1].map((column) => reply.rows.map((row) => Number(row[column]!.toString())));
  }
  const offsets = [Number(first), ...later];
  if (offsets.some((offset) => offset % SMALLEST_CHANGE !== 0)) return null;
  return { offsets, changes: starts.map((start) => start + 1), isSystem: zone.toUpperCase() === 'SYSTEM' };
}

/** Gives the connection's session a zone's rules. False if the statement needs more zones than are kept. */
export async function learnZone(statement: Statement, zone: string): Promise<boolean> {
  const { connection } = statement;
  const { state } = connection;
  if (++statement.zonesLearned > MOST_ZONES) return false;
  const rules = NAME.test(zone) ? await readRules(connection, zone) : null;
  state.zones = Object.fromEntries([...Object.entries(state.zones ?? {}), [zone, rules]].slice(-MOST_ZONES));
  state.sessionIsStale = true;
  return true;
}
