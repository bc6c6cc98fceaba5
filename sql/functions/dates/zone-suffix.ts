/** Constants in ISO 8601 with a zone, as applications write them: 2024-02-29T13:05:09.000Z or …+02:00. */
import { decline } from '../../errors.js';
import { constant, type Expr, literalText } from '../../expression.js';
import { offsetAt } from '../../values/zone.js';
import { type Context, isMysql } from '../operation.js';
import { rulesOf, sessionZone } from './zones.js';

const ZONED = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d{1,6})?(Z|[+-](?:0\d|1[0-3]):[0-5]\d)$/;
/** Earlier versions of MySQL heed an offset in some places only. */
const HEEDS_OFFSETS = 80400;

const spelled = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(0, 19);

function inSessionTime(local: string, offset: string, context: Context): string {
  const instant = Date.parse(local + offset);
  const isOrdinary = instant >= Date.UTC(1971, 0) && instant < Date.UTC(2038, 0) && offset !== '-00:00';
  if (!isOrdinary || spelled(Date.parse(`${local}Z`)) !== local || context.dialect.version < HEEDS_OFFSETS)
    decline('a date has an offset that the source may not heed');
  return spelled(instant + 1000 * offsetAt(rulesOf(sessionZone(context)), instant / 1000));
}

/** Spells such a constant plainly. Both servers drop a Z unheeded, and MariaDB an offset too. */
export function withoutZoneSuffix(text: Expr, context: Context): Expr {
  const [, date, clock, fraction = '', suffix] = ZONED.exec(literalText(text) ?? '') ?? [];
  if (suffix === undefined) return text;
  const written = `${date}T${clock}`;
  const local = suffix !== 'Z' && isMysql(context) ? inSessionTime(written, suffix, context) : written;
  return constant(Buffer.from(local + fraction), text.type);
}
