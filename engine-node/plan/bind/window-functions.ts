/** SQL's window functions, spelled with the few things that the engine computes over a window. */
import { decline } from '../../../sql/errors.js';
import { constant, type Expr, isNeverNull } from '../../../sql/expression.js';
import { type AggregateContext, aggregateFunctions, withFixedDecimals } from '../../../sql/functions/aggregates.js';
import { caseWhen, choose, firstNotNull } from '../../../sql/functions/conditionals.js';
import { stored } from '../../../sql/functions/decimals.js';
import { isNull, not, predicate, and } from '../../../sql/functions/logic.js';
import { type Context, declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { picked } from '../../../sql/functions/results.js';
import { add, integer, quotient, remainder, subtract, multiply } from '../../../sql/functions/scaled-integers.js';
import { toDouble } from '../../../sql/functions/to-number.js';
import { BIGINT, DOUBLE, type SqlType, UNSIGNED_BIGINT } from '../../../sql/types.js';
import { type Frame, UP_TO_ROW, WHOLE_PARTITION, type WindowFunction } from '../window-calls.js';
import type { PlanChoices } from './plan-choices.js';
import { countOf } from './window-frames.js';

/** One call's window. */
export interface Over {
  readonly context: Context;
  readonly planChoices: PlanChoices;
  /** Asks for a result. `value` is its first argument. */
  compute(computed: WindowFunction, type: SqlType, value?: Expr): Expr;
  /** The same, over the frame that was written. */
  inFrame(computed: (frame: Frame) => WindowFunction, type: SqlType, value?: Expr): Expr;
}

type Rule = (args: readonly Expr[], over: Over) => Expr;

const span = (over: Over, frame: Frame): Expr => over.compute({ kind: 'span', frame }, BIGINT);
const upToLastPeer = (over: Over): Expr => span(over, { start: { kind: 'partition' }, end: { kind: 'peers' } });
/** MySQL's is unsigned, so that taking a larger number from it overflows. */
const placeType = ({ context }: Over): SqlType => (isMysql(context) && !context.standalone ? UNSIGNED_BIGINT : BIGINT);
const rank = (over: Over, dense = false): Expr => over.compute({ kind: 'rank', dense }, placeType(over));
const plusOne = (value: Expr): Expr => add(BIGINT, value, integer(1));
const minusOne = (value: Expr): Expr => subtract(BIGINT, value, integer(1));

/** MariaDB prints these with ten decimals. */
function share(part: Expr, whole: Expr, { context }: Over): Expr {
  const value = firstNotNull([callFunction('/', [toDouble(part), toDouble(whole)], context), constant(0, DOUBLE)]);
  return context.dialect.flavor === 'mariadb' ? withFixedDecimals(value, 10) : value;
}

/** The first tiles take one more row each, until those left over are used up. */
const ntile: Rule = ([count], over) => {
  const tiles = integer(countOf(count!, 1));
  const [rows, before] = [span(over, WHOLE_PARTITION), minusOne(span(over, UP_TO_ROW))];
  const [size, leftOver] = [quotient(BIGINT, rows, tiles), remainder(BIGINT, rows, tiles)];
  const inLargeTile = predicate('<', [before, multiply(BIGINT, leftOver, plusOne(size))]);
  return add(
    placeType(over),
    integer(1),
    choose(
      [inLargeTile],
      [quotient(BIGINT, before, plusOne(size)), quotient(BIGINT, subtract(BIGINT, before, leftOver), size)],
    ),
  );
};

function offsetBy(sign: 1 | -1): Rule {
  return ([value, distance, otherwise], over) => {
    const edge = { kind: 'rows', offset: sign * (distance ? countOf(distance) : 1) } as const;
    const frame = { start: edge, end: edge };
    const found = over.compute({ kind: 'pick', frame, nth: 1 }, stored(value!).type, stored(value!));
    return otherwise ? stored(caseWhen([span(over, frame)], [found, otherwise], over.context)) : found;
  };
}

const pick = (value: Expr, nth: number, over: Over): Expr =>
  over.inFrame((frame) => ({ kind: 'pick', frame, nth }), stored(value).type, stored(value));

const RULES = new Map<string, readonly [fewest: number, most: number, rule: Rule]>([
  ['row_number', [0, 0, (_, over) => over.compute({ kind: 'span', frame: UP_TO_ROW }, placeType(over))]],
  ['rank', [0, 0, (_, over) => rank(over)]],
  ['dense_rank', [0, 0, (_, over) => rank(over, true)]],
  ['percent_rank', [0, 0, (_, over) => share(minusOne(rank(over)), minusOne(span(over, WHOLE_PARTITION)), over)]],
  ['cume_dist', [0, 0, (_, over) => share(upToLastPeer(over), span(over, WHOLE_PARTITION), over)]],
  ['ntile', [1, 1, ntile]],
  ['lag', [1, 3, offsetBy(-1)]],
  ['lead', [1, 3, offsetBy(1)]],
  ['first_value', [1, 1, ([value], over) => pick(value!, 1, over)]],
  ['last_value', [1, 1, ([value], over) => pick(value!, 0, over)]],
  ['nth_value', [2, 2, ([value, nth], over) => pick(value!, countOf(nth!, 1), over)]],
]);

function accumulateOver(over: Over): AggregateContext['accumulate'] {
  return (accumulator, args, type) => {
    if (accumulator === 'any') throw new Error('a window has no one value');
    const accumulation = (frame: Frame): WindowFunction =>
      accumulator.startsWith('bit') && frame.start.kind !== 'partition' && !isMysql(over.context)
        ? decline('MariaDB miscounts the bits that leave a moving frame')
        : { kind: 'accumulate', frame, accumulator: accumulator === 'count' ? 'sum' : accumulator };
    if (accumulator !== 'count') return over.inFrame(accumulation, type, args[0]);
    const nullable = args.filter((arg) => !isNeverNull(arg));
    if (nullable.length === 0) return over.inFrame((frame) => ({ kind: 'span', frame }), type);
    const present = and(nullable.map((arg) => not(isNull(arg))));
    return firstNotNull([over.inFrame(accumulation, type, present), integer(0)]);
  };
}

export function callOverWindow(name: string, args: readonly Expr[], over: Over): Expr {
  if ((name === 'min' || name === 'max') && args[0]?.type.kind === 'enum' && isMysql(over.context))
    declineIfSource(over.context, "MySQL may take an ENUM's extreme from the window's order");
  if (aggregateFunctions.has(name)) {
    const overGroup = (): never => decline(`${name.toUpperCase()} of this argument over a window is not supported`);
    const context = { ...over.context, distinct: false, accumulate: accumulateOver(over), overGroup };
    return over.planChoices.aggregate(name, args, context, 'window');
  }
  const [fewest, most, rule] = RULES.get(name) ?? decline(`${name.toUpperCase()} over a window is not supported`);
  return args.length >= fewest && args.length <= most
    ? rule(
        args.map((arg) => picked(arg, over.context)),
        over,
      )
    : decline(`${name.toUpperCase()} has the wrong number of arguments`);
}
