import { decline } from '../errors.js';
import { type Call, constant, type ConstantValue, type Expr, isNullConstant } from '../expression.js';
import type { Session } from '../session.js';
import type { SqlType } from '../types.js';
import type { Exact, Range } from '../values/exact.js';
import { Moments } from '../values/moments.js';
import { Text } from '../values/text.js';

export type Value = Exact | Text;

/** What is known of a call before any row is read. It is plain data, so that a worker can be sent it. */
export interface Signature {
  readonly name: string;
  /** A string result may be given another collation later, so an operation takes its own from its arguments. */
  readonly type: SqlType;
  readonly args: readonly { readonly type: SqlType; readonly value?: ConstantValue }[];
  /** Set when all the strings among the arguments are known to be ASCII. */
  readonly isAscii?: boolean;
  /** Whether the first argument, and the result, are offsets from `ORIGIN`. See `Operation.offsets`. */
  readonly takesOffset?: boolean;
  readonly givesOffset?: boolean;
}

export type Implementation = (...args: never[]) => Value | null;

/** One step of computation. It is NULL when any argument is, so it never sees a NULL itself. */
export interface Operation {
  /** Makes the function for one place in one task. A `Text` that it returns is good until its next call. */
  create(signature: Signature): Implementation;
  /** Whether it can give NULL for arguments that are not. */
  mayBeNull?(signature: Signature): boolean;
  /** Bounds on an exact result. The compiler picks its arithmetic from them. */
  range?(args: readonly Range[], signature: Signature): Range;
  /**
   * JavaScript that stands for the call when all values are numbers, or with `int32` when all fit 32 bits. An operation
   * that has this never fails, and is NULL of itself only when it divides by its last argument and that is 0.
   */
  inline?(args: readonly string[], int32: boolean): string;
  /** Set when no value makes it decline, as is also taken of one with `inline`. Its rows can then stream at once. */
  readonly neverDeclines?: true;
  /**
   * How it does without a bigint near `ORIGIN`. With `moments`, it reads and makes datetimes through `momentsOf`. The
   * others say what it gives, of its first argument and a constant that divides the origin.
   */
  readonly offsets?: 'moments' | 'quotient' | 'remainder' | 'product';
  /** Whether it returns every first argument in this range unchanged, so that it need not run. */
  passes?(range: Range, signature: Signature): boolean;
}

/** What a type rule may depend on. */
export interface Context extends Session {
  /** With no source to differ from, a choice that MySQL leaves to its plan is ours to make. */
  readonly standalone: boolean;
  /** Within a view: its maker's collation, which its literals keep while its functions take the reader's. */
  readonly literalCollation?: string;
  /** When the statement began, in microseconds since 1970. A plan that asks is not used again. */
  readonly statementTime: () => number;
}

/** A function as SQL names it: its type rule, which turns a call into operations. */
export interface SqlFunction {
  readonly arity: readonly [fewest: number, most: number];

  bind(args: readonly Expr[], context: Context): Expr;
}

const operations = new Map<string, Operation>();

export function operationNamed(name: string): Operation {
  const operation = operations.get(name);
  if (!operation) throw new Error(`no operation is named ${name}`);
  return operation;
}

export function signatureOf(name: string, type: SqlType, args: readonly Expr[]): Signature {
  return {
    name,
    type,
    args: args.map((arg) => (arg.kind === 'constant' ? { type: arg.type, value: arg.value } : { type: arg.type })),
  };
}

/** For an operation's first argument, and for its result. */
export const momentsOf = ({ args, type, takesOffset, givesOffset }: Signature) => ({
  given: new Moments(args[0]!.type, takesOffset),
  made: new Moments(type, givesOffset),
});

export const isOperation = (name: string): boolean => operations.has(name);

/** Whether generated code does it without calling anything, where its values are numbers. */
export const isInline = ({ name }: Call): boolean => !isOperation(name) || operationNamed(name).inline !== undefined;

/** A check of bounds is nearly always left out. */
export const isLikelyInline = (call: Call): boolean => isInline(call) || operationNamed(call.name).passes !== undefined;

/** A call on constants is computed at once. */
export function callOperation(name: string, type: SqlType, args: readonly Expr[]): Expr {
  if (args.some(isNullConstant)) return constant(null, type);
  const operation = operationNamed(name);
  const signature = signatureOf(name, type, args);
  if (args.every((arg) => arg.kind === 'constant')) {
    const values = args.map(({ value }) => (value instanceof Uint8Array ? Text.of(value) : value));
    const result = operation.create(signature)(...(values as never[]));
    return constant(result instanceof Text ? result.toBytes() : result, type);
  }
  const nullable = args.some((arg) => arg.nullable) || (operation.mayBeNull?.(signature) ?? false);
  return { kind: 'call', name, args, type, nullable };
}

/** Registers an operation, and returns what builds calls to it. */
export function defineOperation(name: string, operation: Operation): (type: SqlType, ...args: Expr[]) => Expr {
  operations.set(name, operation);
  return (type, ...args) => callOperation(name, type, args);
}

export const isMysql = ({ dialect }: Context): boolean => dialect.flavor === 'mysql';

/** For results that the source's own plan decides. */
export function declineIfSource(context: Context, reason: string): void {
  if (!context.standalone) decline(reason);
}

/** An argument on which a result's type depends. */
export function constantInteger(expr: Expr, meaning: string): number {
  const isKnown = expr.kind === 'constant' && expr.type.kind === 'integer' && typeof expr.value === 'number';
  return isKnown ? (expr.value as number) : decline(`${meaning} is not a constant integer`);
}

export function unary(bind: (arg: Expr, context: Context) => Expr): SqlFunction {
  return { arity: [1, 1], bind: (args, context) => bind(args[0]!, context) };
}

export function binary(bind: (left: Expr, right: Expr, context: Context) => Expr): SqlFunction {
  return { arity: [2, 2], bind: (args, context) => bind(args[0]!, args[1]!, context) };
}
