/** Functions between characters and their codes. */
import { type Expr } from '../../expression.js';
import { BIGINT, INT, type StringType } from '../../types.js';
import { type Exact, rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { toBigint } from '../bits.js';
import { converted, toBytes } from '../collations.js';
import { type Context, defineOperation, type SqlFunction, unary } from '../operation.js';
import { binaryText, toText } from '../to-text.js';
import { bytesOf } from './characters.js';
import { concat, orEmpty } from './concatenation.js';
import { leftmost } from './slices.js';

const CODE_BYTES = 4;

const firstByte = defineOperation('ascii', {
  create: () => (text: Text) => (text.length > 0 ? text.bytes[text.start]! : 0),
  range: () => rangeOf(0, 255),
});

const codeOfBytes = defineOperation('codeOfBytes', {
  create: () => (text: Text) => (text.length > 0 ? text.toBuffer().readUIntBE(0, text.length) : 0),
  range: () => rangeOf(0, 2 ** 32),
});

const bytesOfCode = defineOperation('bytesOfCode', {
  create: () => {
    const result = new Text();
    return (value: Exact) => {
      const code = typeof value === 'number' ? value >>> 0 : Number(BigInt.asUintN(32, value));
      result.reserve(CODE_BYTES).words.setUint32(0, code);
      return result.view(result.bytes, Math.clz32(code | 1) >> 3, CODE_BYTES);
    };
  },
});

function characters(codes: readonly Expr[], context: Context): Expr {
  const parts = codes.map((code) => orEmpty(bytesOfCode(binaryText(CODE_BYTES), toBigint(code, false))));
  return concat(parts, context);
}

export const codeFunctions: Record<string, SqlFunction> = {
  ascii: unary((arg, context) => firstByte(INT, bytesOf(arg, context))),
  ord: unary((arg, context) => codeOfBytes(BIGINT, toBytes(leftmost(toText(arg, context), 1, context)))),
  char: { arity: [1, 256], bind: characters },
  /** The parser puts first a literal in the wanted character set. */
  'char using': {
    arity: [2, 256],
    bind: ([sample, ...codes], context) => converted(characters(codes, context), sample!.type as StringType),
  },
};
