/** Functions that make a list of strings from the bits of a number. */
import { decline } from '../../errors.js';
import { constant, type Expr, isPrintableAsciiLiteral } from '../../expression.js';
import { isTextual } from '../../types.js';
import type { Exact } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { toBigint } from '../bits.js';
import { type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { ANY_LENGTH, joined, resultOf, toCount, toTexts } from './characters.js';
import { concat, orEmpty } from './concatenation.js';

const BITS = 64;

const hasBit = (bits: Exact, place: number): boolean => ((BigInt(bits) >> BigInt(place)) & 1n) === 1n;
const commaFor = ({ type }: Expr): Expr => constant(Buffer.from(','), type);

/** Each member comes with a comma before it, or is empty if it was NULL. */
const chosenMembers = defineOperation('makeSet', {
  create: () => {
    const result = new Text();
    return (bits: Exact, ...members: Text[]) => {
      const chosen = members.filter((_, place) => hasBit(bits, place));
      const { bytes, end } = joined(chosen, result);
      return result.view(bytes, Math.min(1, end), end);
    };
  },
});

function makeSet([bits, ...args]: readonly Expr[], context: Context): Expr {
  const texts = toTexts(args, context);
  if (!isMysql(context) && args.some(({ kind, nullable }) => kind === 'call' && nullable))
    decline('MariaDB may put part of a computed NULL into MAKE_SET');
  if (
    !args.every(({ type }) => isTextual(type)) &&
    args.some((arg) => isTextual(arg.type) && !isPrintableAsciiLiteral(arg) && arg.kind !== 'column')
  )
    decline('MAKE_SET may take computed text for that of the number or time beside it');
  const members = texts.map((text) => orEmpty(concat([commaFor(text), text], context)));
  return chosenMembers(resultOf(texts, ANY_LENGTH), toBigint(bits!, false), ...members);
}

const spelledBits = defineOperation('exportSet', {
  create: () => {
    const result = new Text();
    return (bits: Exact, count: number, on: Text, off: Text, separator: Text) => {
      const length = count < 0 ? BITS : Math.min(count, BITS);
      const parts = Array.from({ length }, (_, place) => [separator, hasBit(bits, place) ? on : off]);
      return joined(parts.flat().slice(1), result);
    };
  },
});

function exportSet([bits, ...args]: readonly Expr[], context: Context): Expr {
  const [on, off, separator = commaFor(on)] = toTexts(args.slice(0, 3), context) as [Expr, Expr, Expr?];
  const count = toCount(args[3] ?? integer(BITS));
  return spelledBits(resultOf([on], ANY_LENGTH), toBigint(bits!, false), count, on, off, separator);
}

export const bitListFunctions: Record<string, SqlFunction> = {
  make_set: { arity: [2, 256], bind: makeSet },
  export_set: { arity: [3, 5], bind: exportSet },
};
