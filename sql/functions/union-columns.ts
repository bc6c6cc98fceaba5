/** The terms of a set operation put their values straight into one temporary table, with all the digits that they hold. */
import { decline } from '../errors.js';
import type { Expr } from '../expression.js';
import { heldScale, isExactNumber, isTextual, type SqlType } from '../types.js';
import type { Exact } from '../values/exact.js';
import { aroundNulls, doubleTypeOf, most, unifyResults } from './common-type.js';
import { comingOutEven, fewestDigits, hasHiddenDigits, shownScale, stored } from './decimals.js';
import { inUnion, unrounded } from './fixed-doubles.js';
import { type Context, defineOperation, isMysql } from './operation.js';
import { storable } from './results.js';

const VARYING_DIGITS = 'a computed DECIMAL becomes text in a UNION with as many digits as the source happens to hold';

const notZero = defineOperation('notBareZero', {
  create: () => (value: Exact) => value || decline(VARYING_DIGITS),
  range: ([value]) => value!,
});

function beforeText(value: Expr): Expr {
  const { kind, type } = value;
  if (type.kind !== 'decimal' || heldScale(type) === 0) return value;
  if (hasHiddenDigits(value) || fewestDigits(type, false) < heldScale(type)) decline(VARYING_DIGITS);
  return kind === 'call' || 'ragged' in type ? notZero(type, value) : value;
}

const isNumber = (type: SqlType): boolean => isExactNumber(type) || type.kind === 'double' || type.kind === 'null';

/** What a value's spelling and its equality depend on. */
export function formOf(type: SqlType): string {
  return 'collation' in type ? type.collation : `${'single' in type ? 'float' : type.kind} ${heldScale(type)}`;
}

/** Leaves out NULL, and text that is written out, which take whichever type they meet. */
export const withOwnTypes = (values: readonly Expr[]): Expr[] =>
  values.filter(({ kind, type }) => type.kind !== 'null' && (kind !== 'constant' || type.kind !== 'string'));

export const hasSeveralTypes = (values: readonly Expr[]): boolean =>
  new Set(withOwnTypes(values).map(({ type }) => formOf(type))).size > 1;

/** `isOneTable` is false where some of the terms are combined first, in a table with a type of their own. */
export function unifyColumn(values: readonly Expr[], isOneTable: boolean, context: Context): Expr[] {
  const typed = values.filter(({ type }) => type.kind !== 'null');
  // Beside nothing but NULL, an ENUM stays one, and sorts as one.
  if (typed.length === 1 && typed[0]!.type.kind === 'enum') return aroundNulls(values, () => typed);
  const isBinary = ({ kind, type }: Expr): boolean =>
    kind !== 'constant' && 'collation' in type && type.collation === 'binary';
  if (typed.some(isBinary) && !typed.every(({ type }) => isTextual(type)))
    decline('a UNION may pad a number or date to the length of a BINARY');
  const decimals = doubleTypeOf(typed).decimals;
  const widens = typed.some(({ type }) => !('single' in type));
  const scale = values.some(({ type }) => type.kind === 'double') ? Infinity : most(values, shownScale);
  const isText = !values.every(({ type }) => isNumber(type));
  const prepared = values.map((given) => {
    if (given.type.kind === 'string') return given;
    const value = storable(given, context);
    if (isText) return stored(context.standalone ? value : beforeText(value));
    if (value.type.kind === 'double' && value.type.single && widens && isMysql(context))
      return unrounded(value, context);
    if (value.type.kind === 'double')
      return value.type.decimals === decimals ? inUnion(value, context) : unrounded(value, context);
    if (!hasHiddenDigits(value) || shownScale(value.type) === scale) return stored(value);
    if (isOneTable && !('unsureHiddenDigits' in value.type)) return value;
    return stored(context.standalone ? value : comingOutEven(value));
  });
  return unifyResults(prepared, context);
}
