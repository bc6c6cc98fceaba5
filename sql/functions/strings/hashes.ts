import { hash as digestOf } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { decline } from '../../errors.js';
import { constant, type Expr } from '../../expression.js';
import { UNSIGNED_BIGINT } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import {
  binary,
  constantInteger,
  type Context,
  declineIfSource,
  defineOperation,
  isMysql,
  type SqlFunction,
  unary,
} from '../operation.js';
import { binaryText, newText } from '../to-text.js';
import { bytesOf, defineSpelling } from './characters.js';

const digest = defineSpelling('digest', (text: Text, algorithm: Text) =>
  digestOf(algorithm.toString('latin1'), text.toBuffer()),
);

/** FIELD becomes a CASE of integers. */
const comparesText = (expr: Expr): boolean =>
  expr.kind === 'call' &&
  (/^(regexp.*|locate|greatest|least)$/.test(expr.name) || (expr.name === 'case' && expr.type.kind === 'integer'));

function hash(algorithm: string, arg: Expr, context: Context): Expr {
  if (isMysql(context) && comparesText(arg))
    declineIfSource(context, 'MySQL compares bytes in a function whose result it hashes');
  return digest(newText(128, context), bytesOf(arg, context), constant(Buffer.from(algorithm), binaryText(8)));
}

const sha1 = unary((arg, context) => hash('sha1', arg, context));

function sha2(arg: Expr, size: Expr, context: Context): Expr {
  const bits = constantInteger(size, 'the size of SHA2') || 256;
  return [224, 256, 384, 512].includes(bits) ? hash(`sha${bits}`, arg, context) : decline('SHA2 of an unknown size');
}

const checksum = defineOperation('crc32', {
  create: () => (text: Text) => crc32(text.toBuffer()),
  range: () => rangeOf(0, 2 ** 32),
});

export const hashFunctions: Record<string, SqlFunction> = {
  md5: unary((arg, context) => hash('md5', arg, context)),
  sha: sha1,
  sha1,
  sha2: binary(sha2),
  crc32: unary((arg, context) => checksum(UNSIGNED_BIGINT, bytesOf(arg, context))),
};
