/** Text constants whose comparison with a date or time depends on the operator. */
import { type Expr, literalText } from '../../expression.js';
import { heldScale, isTemporal } from '../../types.js';
import { parseTime } from '../../values/temporal-text.js';
import { type Context, isMysql } from '../operation.js';
import { toText } from '../to-text.js';
import { isColumnInAnyZone } from './timestamps.js';
import { withoutZoneSuffix } from './zone-suffix.js';

const fractionDigitsIn = (expr: Expr): number => /:\d\d?\.(\d*[1-9])/.exec(literalText(expr) ?? '')?.[1]!.length ?? 0;

/** Whether an index could not hold all the digits of `text`. */
const isFinerThanColumn = (text: Expr, exprs: readonly Expr[]): boolean =>
  exprs.some(
    (expr) => expr.type.kind === 'datetime' && isColumnInAnyZone(expr) && fractionDigitsIn(text) > heldScale(expr.type),
  );

/** MySQL heeds an offset in some comparisons only, and before a Z it rounds a fraction to search an index. */
function withoutIgnoredZones(exprs: readonly Expr[], context: Context): Expr[] {
  const isIgnored = (expr: Expr): boolean =>
    !isMysql(context) || (literalText(expr)?.endsWith('Z') === true && !isFinerThanColumn(expr, exprs));
  return exprs.map((expr) => (isIgnored(expr) ? withoutZoneSuffix(expr, context) : expr));
}

/** Whether it is taken from a datetime right here, so that no plan can make a table's column of it. */
const isTimeOfDay = (expr: Expr): boolean =>
  expr.kind === 'call' &&
  expr.type.kind === 'time' &&
  (expr.name === 'relabel' ? isTimeOfDay(expr.args[0]!) : expr.name === 'remainder');

/** MySQL compares a time of day with text as text. Where both are spelled hh:mm:ss, comparing times is the same and faster. */
function comparesSpellings(value: Expr, bounds: readonly Expr[], context: Context): boolean {
  const texts = bounds.map((bound) => literalText(bound) ?? '');
  const areAlike = heldScale(value.type) === 0 && texts.every((text) => /^\d\d:\d\d:\d\d$/.test(text));
  return isMysql(context) && isTimeOfDay(value) && texts.every(parseTime) && !areAlike;
}

/** The operands of BETWEEN, `<` or its like, which are served for more spellings than those of `=`, IN and CASE. */
export function asRangeOperands(exprs: readonly Expr[], context: Context): readonly Expr[] {
  const isMirrored = exprs.length === 2 && exprs[0]!.type.kind === 'string';
  const [value, ...bounds] = (isMirrored ? exprs.toReversed() : exprs) as [Expr, ...Expr[]];
  if (isTemporal(value.type)) return withoutIgnoredZones(exprs, context);
  return comparesSpellings(value, bounds, context) ? exprs.map((expr) => toText(expr, context)) : exprs;
}
