/**
 * A quotient holds more digits than it shows, and loses them in a temporary table. Which parts of a block's results pass
 * through one is up to the source's plan: `100 * AVG(x)` is 4406.6666 or 4406.6700. So each result is computed in all
 * the ways that the source might, and is declined unless they show the same.
 */
import { decline } from '../../../sql/errors.js';
import { type ColumnId, columnsOf, type Expr, identityOf, isCall, substitute, visit } from '../../../sql/expression.js';
import { type AggregateContext, aggregateFunctions, meanOfDoubles } from '../../../sql/functions/aggregates.js';
import { commonValue } from '../../../sql/functions/agreement.js';
import { hasHiddenDigits, rescale, stored, storedInAnyOrder } from '../../../sql/functions/decimals.js';
import { type Context, isMysql } from '../../../sql/functions/operation.js';
import { roundDouble } from '../../../sql/functions/rounding.js';
import { integer, relabel, roundings, shift } from '../../../sql/functions/scaled-integers.js';
import { toDouble, toInteger } from '../../../sql/functions/to-number.js';
import { printed } from '../../../sql/functions/to-text.js';
import type { Expression } from '../../../sql/syntax/tree.js';
import { heldScale } from '../../../sql/types.js';
import { bytewise } from './decorrelate.js';

/** One choice of the source's: what it puts in place of some parts, by their identities. */
type Choice = Map<string, Expr>;

/** What is known of how the source computes a block. */
export interface SourcePlan {
  readonly aggregates: ReadonlySet<ColumnId>;
  /** The results of each window. */
  readonly windows: readonly ReadonlySet<ColumnId>[];
  readonly groups: 'in a table' | 'one by one' | 'either way';
  /** Whether finished groups may be put aside before the select list is computed from them. */
  readonly mayStoreGroups: boolean;
}

const REASON = "whether a quotient is rounded before it is used depends on the source's plan";
const MOST_VERSIONS = 64;
const WORD_DIGITS = 9;

const chosen = (expr: Expr, choice: Choice): Expr => substitute(expr, (part) => choice.get(identityOf(part)));
const reads = (expr: Expr, ids: ReadonlySet<ColumnId>): boolean => columnsOf(expr).some(({ id }) => ids.has(id));
const isWindow = (node: Expression): boolean => node.kind === 'call' && node.over !== undefined;

export class PlanChoices {
  /** The parts that show fewer digits than they hold, as they were written. */
  private readonly parts: { node: Expression; expr: Expr }[] = [];
  /** A table of groups rounds each quotient as it adds it. */
  private readonly sumsInTable: Choice = new Map();
  private readonly othersOfRoundedRows: Choice = new Map();
  /** Asked for a double or an integer, an AVG that has not been stored divides doubles. */
  private readonly meansAsDoubles = { group: new Map<string, Expr>(), window: new Map<string, Expr>() };
  private readonly meansAsIntegers: Choice = new Map();
  private readonly means = new Set<string>();

  constructor(private readonly context: Context) {}

  note(node: Expression, expr: Expr): void {
    const isComputed =
      isWindow(node) || (expr.kind === 'call' && !('isAggregate' in expr.type) && !isMysql(this.context));
    if (hasHiddenDigits(expr) || (isComputed && 'decimals' in expr.type)) this.parts.push({ node, expr });
  }

  /** Calls an aggregate function, and notes what else it could come to. */
  aggregate(name: string, args: readonly Expr[], context: AggregateContext, over: 'all' | 'group' | 'window'): Expr {
    const isStored = over === 'window' && isMysql(context);
    const resultOf = (values: readonly Expr[]): Expr => {
      const result = aggregateFunctions.get(name)!(values, context);
      if (over !== 'window' && result.type.kind === 'double' && 'decimals' in result.type)
        return relabel({ ...result.type, isAggregate: true }, result);
      // The label tells it from the same quotient written out.
      return isStored ? stored(result) : name === 'avg' ? relabel(result.type, result) : result;
    };
    const mayRoundRows = over !== 'all' && !context.distinct && args.some(hasHiddenDigits);
    if (context.standalone) return resultOf(mayRoundRows ? args.map(stored) : args);
    const result = resultOf(args);
    const { type } = result;
    if (mayRoundRows) {
      const isInTable = over === 'group' && (name === 'sum' || name === 'avg');
      const other = resultOf(args.map(isInTable ? storedInAnyOrder : stored));
      const aligned = type.kind === 'decimal' ? shift(type, other, heldScale(type) - heldScale(other.type)) : other;
      (isInTable ? this.sumsInTable : this.othersOfRoundedRows).set(identityOf(result), aligned);
    }
    if (name === 'avg' && type.kind === 'decimal' && !type.unsureHiddenDigits && !isStored) {
      const mean = meanOfDoubles(args[0]!, context);
      this.means.add(identityOf(result));
      this.meansAsDoubles[over === 'window' ? over : 'group'].set(identityOf(toDouble(result)), mean);
      this.meansAsIntegers.set(identityOf(toInteger(result)), toInteger(mean));
    }
    return result;
  }

  /** Returns what guards an expression over the block's groups and windows. */
  guard(plan: SourcePlan): (expr: Expr) => Expr {
    const { sure, open } = this.choices(plan);
    const settle = (expr: Expr): Expr => sure.reduce(chosen, expr);
    const results = new Set([plan.aggregates, ...plan.windows].flatMap((ids) => [...ids]));
    const isCertain = this.context.standalone || this.parts.length + this.means.size === 0;
    return (expr) => {
      if (isCertain || !reads(expr, results)) return expr;
      if (isMysql(this.context)) visit(expr, (part) => this.refuseHandedOnMean(part));
      const versions = versionsOf(expr, open);
      const base = settle(expr);
      if (versions.length === 0 && identityOf(base) === identityOf(expr)) return expr;
      // Rounding the whole of it changes nothing that is shown.
      const rounded = identityOf(this.rounded(expr));
      const others = [...versions.filter((version) => identityOf(version) !== rounded).map(settle), base].flatMap(
        (version) => (identityOf(version) === identityOf(expr) ? [] : [version, withShorterQuotients(version)]),
      );
      const value = commonValue(base, others, (version) => this.look(version), REASON);
      const { type } = value;
      return type.kind === 'decimal' && type.hiddenDigits
        ? { ...value, type: { ...type, unsureHiddenDigits: true } }
        : value;
    };
  }

  /** Each list goes from the outermost parts inwards. */
  private choices({ aggregates, windows, groups, mayStoreGroups }: SourcePlan): { sure: Choice[]; open: Choice[] } {
    const [sure, open]: [Choice[], Choice[]] = [[], []];
    const readsWindow = (expr: Expr): boolean => windows.some((ids) => reads(expr, ids));
    const mayRound = (is: (node: Expression, expr: Expr) => boolean): void => {
      const parts = this.parts.filter(({ node, expr }) => is(node, expr));
      open.push(new Map(parts.map(({ expr }) => [identityOf(expr), this.rounded(expr)])));
    };
    const isOfGroups = (expr: Expr): boolean => mayStoreGroups && reads(expr, aggregates) && !readsWindow(expr);

    mayRound((node, expr) => node.kind === 'column' && isOfGroups(expr));
    open.push(this.meansAsIntegers);
    // MariaDB hands on all the digits of only the window that it computes last.
    (windows.length > 1 ? open : sure).push(this.meansAsDoubles.window);
    if (windows.length > 1) for (const ids of windows) mayRound((node, expr) => isWindow(node) && reads(expr, ids));
    if (groups !== 'in a table')
      (groups === 'one by one' && !mayStoreGroups ? sure : open).push(this.meansAsDoubles.group);
    mayRound((node, expr) => node.kind === 'call' && aggregateFunctions.has(node.name) && isOfGroups(expr));
    mayRound((_, expr) => columnsOf(expr).length > 0 && !reads(expr, aggregates) && !readsWindow(expr));
    open.push(this.othersOfRoundedRows);
    (groups === 'in a table' ? sure : open).push(this.sumsInTable);
    return { sure, open: open.filter(({ size }) => size > 0) };
  }

  private refuseHandedOnMean(part: Expr): void {
    const [value] = part.kind === 'call' && part.name === 'exactToDouble' ? part.args : [];
    if (value && isCall(value, 'case') && value.args.some((branch) => this.means.has(identityOf(branch))))
      decline('how MySQL makes a DOUBLE of an AVG in a conditional depends on the conditional');
  }

  private rounded(expr: Expr): Expr {
    const { type } = expr;
    if (type.kind === 'double' && type.decimals !== undefined)
      return roundDouble(expr, integer(type.decimals), this.context);
    return hasHiddenDigits(expr) ? rescale(stored(expr), type) : expr;
  }

  private look(expr: Expr): Expr {
    return bytewise('decimals' in expr.type ? printed(expr, this.context) : stored(expr));
  }
}

/** All that differ from the expression itself. */
function versionsOf(expr: Expr, choices: readonly Choice[]): Expr[] {
  const versions = new Map([[identityOf(expr), expr]]);
  for (const choice of choices) {
    for (const version of Array.from(versions.values())) {
      const other = chosen(version, choice);
      versions.set(identityOf(other), other);
    }
    if (versions.size > MOST_VERSIONS) decline(REASON);
  }
  return [...versions.values()].slice(1);
}

/** A quotient of values that have lost digits may itself be some words of digits shorter. */
function withShorterQuotients(expr: Expr): Expr {
  if (expr.kind !== 'call') return expr;
  const { type, name } = expr;
  const call = { ...expr, args: expr.args.map(withShorterQuotients) };
  const hidden = name === 'quotient' && type.kind === 'decimal' ? (type.hiddenDigits ?? 0) : 0;
  const digits = hidden - (hidden % WORD_DIGITS);
  return digits > 0 ? shift(type, roundings.towardZero(type, call, digits), digits) : call;
}
