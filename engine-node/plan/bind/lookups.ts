/** To look a value up, the source first makes it fit the column, and may then not test the condition as it was written. */
import { decline } from '../../../sql/errors.js';
import {
  type Call,
  columnsOf,
  type Expr,
  identityOf,
  isCall,
  literalText,
  someCall,
  substitute,
} from '../../../sql/expression.js';
import { provided } from '../../../sql/functions/agreement.js';
import { isComparison } from '../../../sql/functions/comparisons.js';
import { isColumnInAnyZone } from '../../../sql/functions/dates/timestamps.js';
import { hasNoEmojiAt, hasNoExponent } from '../../../sql/functions/index-checks.js';
import { and, predicate } from '../../../sql/functions/logic.js';
import { isMysql } from '../../../sql/functions/operation.js';
import { integer, remainder } from '../../../sql/functions/scaled-integers.js';
import { BIGINT, heldScale, INT, type StringType } from '../../../sql/types.js';
import { FIRST_YEAR, LAST_YEAR, packDate } from '../../../sql/values/calendar.js';
import { type Exact, remainderExact } from '../../../sql/values/exact.js';
import { Moments } from '../../../sql/values/moments.js';
import type { Statement } from '../statement.js';

const ROUNDED = 'the source may round a value to the digits of the column in which it looks it up';
const FIRST_WHOLE_DAY = packDate(1970, 1, 2);

/** What a comparison has multiplied a value by, to give it more digits. */
function unitOf(side: Expr): Exact | undefined {
  const [value, unit] = side.kind === 'call' && side.name === 'multiply' ? side.args : [];
  if (unit?.kind !== 'constant' || !(Number(unit.value) > 0)) return undefined;
  return value!.type.kind === 'date' || heldScale(side.type) > heldScale(value!.type)
    ? (unit.value as Exact)
    : undefined;
}

/** The table's column under the conversions that a comparison gave it. */
function columnIn(side: Expr, { storedColumns }: Statement): Expr | undefined {
  const isConverted = side.kind === 'call' && (side.name === 'exactToDouble' || unitOf(side) !== undefined);
  const value = isConverted ? side.args[0]! : side;
  const isAlone = columnsOf(side).length === 1 && isColumnInAnyZone(value);
  return isAlone && storedColumns.has(columnsOf(value)[0]!.id) ? value : undefined;
}

function unlessRounded(equality: Expr, side: Expr, sought: Expr, statement: Statement): Expr | undefined {
  const column = columnIn(side, statement);
  if (!column || side === column || side.kind !== 'call' || columnsOf(sought).length > 0) return undefined;
  const scale = heldScale(column.type);
  if (side.name === 'exactToDouble') {
    const value = sought.kind === 'constant' ? Number(sought.value) : 0;
    return Number(value.toFixed(scale)) === value ? undefined : decline(ROUNDED);
  }
  if (heldScale(side.type) === scale) return undefined;
  return provided(predicate('=', [remainder(BIGINT, sought, side.args[1]!), integer(0)]), equality, ROUNDED);
}

/** MySQL settles that beforehand, as if no TIMESTAMP were zero. */
function comparesZeroWithEarlyDate(side: Expr, other: Expr, statement: Statement): boolean {
  const column = columnIn(side, statement);
  if (!column || !('isTimestamp' in column.type) || other.kind !== 'constant' || !other.value) return false;
  const hasZero = statement.statisticsOf(columnsOf(column)[0]!.id).range?.min === 0;
  return hasZero && new Moments(side.type).dateOf(other.value as Exact) <= FIRST_WHOLE_DAY;
}

/** The source clips such a bound to what the column can hold, and then searches the wrong range of its index. */
function searchesWrongRange({ name, args }: Call, { indexedColumns }: Statement): boolean {
  const [first] = args;
  if (name === 'roughOrder')
    return columnsOf(...args).some(({ id, type }) => 'single' in type && indexedColumns.has(id));
  if (name === 'not' && first?.kind === 'call' && first.name === 'and')
    return first.args.some(
      (test) => 'hasRoundedBound' in test.type && columnsOf(test).some(({ id }) => indexedColumns.has(id)),
    );
  const unit = name === 'in' ? unitOf(first!) : undefined;
  if (unit !== undefined) {
    const isRounded = (item: Expr): boolean =>
      item.kind === 'constant' && remainderExact(item.value as Exact, unit) !== 0;
    return args.some(isRounded) && columnsOf(first!).every(({ id }) => indexedColumns.has(id));
  }
  const column = args.find((arg) => arg.kind === 'column' && indexedColumns.has(arg.id));
  if (column?.type.kind !== 'integer' || !(name === 'in' || (isComparison(name) && column.type.isYear))) return false;
  const { isYear, bits, unsigned } = column.type;
  const isJoined = args.some((arg) => columnsOf(arg).length > 0 && !('isYear' in arg.type));
  if (isYear && isJoined && name !== '=') return true;
  const [least, most] = isYear
    ? [FIRST_YEAR, LAST_YEAR]
    : unsigned
      ? [0, 2 ** bits - 1]
      : [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
  return args.some(
    (arg) => arg.kind === 'constant' && arg.value && (Number(arg.value) < least || Number(arg.value) > most),
  );
}

/** MariaDB does not find the integer 100 by the text '1e2'. */
function unlessExponent(equality: Call, { context }: Statement): Expr {
  const text = equality.args.find((side) => side.kind === 'call' && side.name === 'shortDouble') as Call | undefined;
  const number = equality.args.find((side) => side !== text)!;
  if (!text || isMysql(context) || columnsOf(number).length === 0 || equality.name !== '=') return equality;
  return and([equality, hasNoExponent(INT, text.args[0]!, number)]);
}

function withinPrefixRange(test: Expr, { indexedColumns }: Statement): Expr | undefined {
  const [text, pattern] = test.kind === 'call' && test.name === 'like' ? test.args : [];
  if (text?.kind !== 'column' || !indexedColumns.has(text.id)) return undefined;
  const prefix = /^[^%_]+(?=[%_])/.exec(literalText(pattern!) ?? '')?.[0];
  const endsBeforeEmoji = (text.type as StringType).collation.startsWith('utf8mb4_unicode_');
  return prefix && endsBeforeEmoji
    ? and([test, hasNoEmojiAt(INT, text, integer(Array.from(prefix).length))])
    : undefined;
}

/** Takes a condition that every row must pass. */
export function asLookedUp(condition: Expr, statement: Statement): Expr {
  const { context } = statement;
  if (context.standalone) return condition;
  const isInDoubt = someCall(
    condition,
    ({ name, args }) =>
      isComparison(name) && args.some((side, i) => comparesZeroWithEarlyDate(side, args[1 - i]!, statement)),
  );
  if (isInDoubt && isMysql(context)) decline('a TIMESTAMP column with zeros is compared with a time before 1970');
  if (someCall(condition, (test) => searchesWrongRange(test, statement)))
    decline('the source may search the wrong range of an index for a value that its column cannot hold');
  if (!isCall(condition, '=') && !isCall(condition, '<=>') && !isCall(condition, 'in'))
    return substitute(condition, (part) => withinPrefixRange(part, statement));
  if (new Set(condition.args.slice(1).map(identityOf)).size > 1) return condition;
  const [a, b] = condition.args as [Expr, Expr];
  return (
    unlessRounded(condition, a, b, statement) ??
    unlessRounded(condition, b, a, statement) ??
    unlessExponent(condition, statement)
  );
}
