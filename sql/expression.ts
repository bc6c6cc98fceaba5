import { INT, type SqlType } from './types.js';
import type { Exact } from './values/exact.js';

/** A typed expression. Every conversion in it is explicit, so an operation's arguments have the types it needs. */
export type Expr = Column | Constant | Call | Shared;

/** Unique within a statement. */
export type ColumnId = number;

interface Typed {
  readonly type: SqlType;
  readonly nullable: boolean;
}

export interface Column extends Typed {
  readonly kind: 'column';
  readonly id: ColumnId;
}

export type ConstantValue = Exact | Uint8Array | null;

export interface Constant extends Typed {
  readonly kind: 'constant';
  readonly value: ConstantValue;
}

export interface Call extends Typed {
  readonly kind: 'call';
  /** A `Form`, or the name of an operation. */
  readonly name: string;
  readonly args: readonly Expr[];
}

/** The value of an uncorrelated subquery: computed once, before anything that reads it. */
export interface Shared extends Typed {
  readonly kind: 'shared';
  /** Position among the statement's shared subqueries. */
  readonly subquery: number;
}

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=';

/**
 * Calls that the compiler writes out itself, since they see NULLs or skip arguments. `case` takes condition, result,
 * ..., otherwise. `in` takes an operand and constants that are not NULL.
 */
export type Form = Comparison | '<=>' | 'and' | 'or' | 'not' | 'isNull' | 'case' | 'in';

export function constant(value: ConstantValue, type: SqlType): Constant {
  return { kind: 'constant', value, type, nullable: value === null };
}

export const TRUE = constant(1, INT);
export const FALSE = constant(0, INT);
export const UNKNOWN = constant(null, INT);

/** A CASE's arguments are conditions and results by turns, and last what it gives otherwise. */
export const isCaseResult = ({ args }: Call, position: number): boolean =>
  position % 2 === 1 || position === args.length - 1;

export function isCall(expr: Expr, name: Form): expr is Call & { name: Form } {
  return expr.kind === 'call' && expr.name === name;
}

export function isNullConstant(expr: Expr): boolean {
  return expr.kind === 'constant' && expr.value === null;
}

export function visit(expr: Expr, see: (part: Expr) => void): void {
  see(expr);
  if (expr.kind === 'call') for (const arg of expr.args) visit(arg, see);
}

export function someCall(expr: Expr, holds: (call: Call) => boolean): boolean {
  return expr.kind === 'call' && (holds(expr) || expr.args.some((arg) => someCall(arg, holds)));
}

/** Whether it computes with the value of an uncorrelated subquery. */
export const usesSharedValue = (expr: Expr): boolean =>
  someCall(expr, ({ args }) => args.some(({ kind }) => kind === 'shared'));

export function columnsOf(...exprs: readonly Expr[]): Column[] {
  const found = new Map<ColumnId, Column>();
  for (const expr of exprs) visit(expr, (part) => part.kind === 'column' && found.set(part.id, part));
  return [...found.values()];
}

export function readsOnly(expr: Expr, columns: ReadonlySet<ColumnId>): boolean {
  if (expr.kind === 'call') return expr.args.every((arg) => readsOnly(arg, columns));
  return expr.kind !== 'column' || columns.has(expr.id);
}

/** Replaces the outermost parts that `replace` has something for. A string keeps the collation it was read with. */
export function substitute(expr: Expr, replace: (part: Expr) => Expr | undefined): Expr {
  const replacement = replace(expr);
  if (replacement) return expr.type.kind === 'string' ? { ...replacement, type: expr.type } : replacement;
  if (expr.kind !== 'call') return expr;
  const args = expr.args.map((arg) => substitute(arg, replace));
  const gainsNull =
    args.some((arg, i) => arg.nullable && !expr.args[i]!.nullable) && expr.name !== 'isNull' && expr.name !== '<=>';
  return { ...expr, args, nullable: expr.nullable || gainsNull };
}

const identities = new WeakMap<Expr, string>();

/** Equal for expressions that always have the same value. */
export function identityOf(expr: Expr): string {
  let identity = identities.get(expr);
  if (identity === undefined) identities.set(expr, (identity = describe(expr)));
  return identity;
}

function describe(expr: Expr): string {
  const { type } = expr;
  const tag = type.kind === 'string' ? type.collation : '';
  switch (expr.kind) {
    case 'column':
      return `#${expr.id}${tag}`;
    case 'shared':
      return `$${expr.subquery}${tag}`;
    case 'constant':
      return `<${Object.is(expr.value, -0) ? '-0' : String(expr.value)} ${Object.values(type).join()}>`;
    case 'call':
      return `${expr.name}(${expr.args.map(identityOf).join()})${tag || Object.values(type).join()}`;
  }
}

/** Unlike `nullable`, this still holds once ROLLUP has blanked the keys. */
export const isNeverNull = (expr: Expr): boolean => expr.kind === 'constant' && expr.value !== null;

/** The text of a string constant, or undefined for anything else. */
export function literalText(expr: Expr): string | undefined {
  return expr.kind === 'constant' && expr.value instanceof Uint8Array ? Buffer.from(expr.value).toString() : undefined;
}

export const isPrintableAsciiLiteral = (expr: Expr): boolean => /^[ -~]*$/.test(literalText(expr) ?? '\0');
