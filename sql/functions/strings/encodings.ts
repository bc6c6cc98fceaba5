/** Functions that spell bytes as text, or read them from it. */
import { decline } from '../../errors.js';
import { constant, type Expr } from '../../expression.js';
import { type StringType, UNSIGNED_BIGINT } from '../../types.js';
import { type Exact, rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { toBigint } from '../bits.js';
import { collationOf } from '../collations.js';
import { firstNotNull } from '../conditionals.js';
import { requireSureDigits } from '../decimals.js';
import { type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import { opaqueText } from '../results.js';
import { toDouble, toInteger } from '../to-number.js';
import { binaryText, newText, toText } from '../to-text.js';
import { ANY_LENGTH, bytesOf, defineSpelling, isMysql84 } from './characters.js';
import { codeFunctions } from './codes.js';

const hexOfBytes = defineSpelling('hexOfBytes', (text: Text) => text.toString('hex').toUpperCase());
const hexOfNumber = defineSpelling('hexOfNumber', (value: Exact) => value.toString(16).toUpperCase());
const base64 = defineSpelling('base64', (text: Text) => (text.toString('base64').match(/.{1,76}/g) ?? []).join('\n'));
const unhex = defineSpelling('unhex', (text: Text) => {
  const digits = text.toString('latin1');
  return /^[\da-f]*$/i.test(digits)
    ? Buffer.from((digits.length % 2 ? '0' : '') + digits, 'hex').toString('latin1')
    : null;
});

const fromBase64 = defineSpelling('fromBase64', (text: Text) => {
  const digits = text.toString('latin1').replace(/[\t-\r \xa0]/g, '');
  const isValid = digits.length % 4 === 0 && /^[\d+/a-z]*={0,2}$/i.test(digits);
  return isValid ? Buffer.from(digits, 'base64').toString('latin1') : null;
});

/** MariaDB rounds it as a double. What C then makes of a negative one depends on the processor. */
const hexOfDouble = defineSpelling('hexOfDouble', (value: number) =>
  value > -0.5 && value < 2 ** 64
    ? BigInt(Math.trunc(value > 0 ? value + 0.5 : 0))
        .toString(16)
        .toUpperCase()
    : decline('HEX of a DECIMAL or DOUBLE that is negative or very large'),
);

function hex(arg: Expr, context: Context): Expr {
  const { kind } = arg.type;
  if (kind === 'double' || kind === 'decimal') {
    requireSureDigits(arg);
    if (!isMysql(context)) return hexOfDouble(newText(16, context), toDouble(arg));
    return isMysql84(context) ? hex(toBigint(arg, false), context) : decline('HEX of a number with a fraction');
  }
  if (kind === 'integer' || kind === 'bit') return hexOfNumber(newText(16, context), toBigint(arg, true));
  const bytes = bytesOf(arg, context);
  return hexOfBytes(newText((bytes.type as StringType).length * 8, context), bytes);
}

const ESCAPES: Record<string, string | undefined> = { '\0': '0', '\x1a': 'Z' };
// oxlint-disable-next-line no-control-regex
const SPECIAL = /[\\'\0\x1a]/g;
const quoted = defineSpelling(
  'quote',
  (text: Text) => `'${text.toString('latin1').replace(SPECIAL, (special) => `\\${ESCAPES[special] ?? special}`)}'`,
);

function quote(arg: Expr, context: Context): Expr {
  const text = toText(arg, context);
  if (collationOf(text.type).charset === 'binary') decline('QUOTE of a binary string');
  const own = text.type as StringType;
  // Unlike other functions, it leaves a number's text without a collation of its own.
  const type = { ...own, length: own.length * 2 + 2 };
  return firstNotNull([quoted(type, text), constant(Buffer.from('NULL'), type)]);
}

const addressOf = defineOperation('inetAton', {
  create: () => (text: Text) => {
    const spelled = text.toString('latin1');
    if (spelled === '' || /[^\d.]/.test(spelled)) return null;
    const parts = /^\d{1,3}(\.\d{1,3}){3}$/.test(spelled)
      ? spelled.split('.').map(Number)
      : decline('INET_ATON of a short address');
    return parts.some((part) => part > 255) ? null : parts.reduce((address, part) => address * 256 + part);
  },
  mayBeNull: () => true,
  range: () => rangeOf(0, 2 ** 32),
});
const dotted = defineSpelling('inetNtoa', (address: Exact) =>
  address < 0 || address >= 2 ** 32 ? null : [24, 16, 8, 0].map((bits) => (Number(address) >>> bits) & 255).join('.'),
);
const uuidBytes = defineSpelling('uuidToBin', (text: Text) => {
  const spelled = text.toString('latin1');
  if (!/^[\da-f]{8}(-?)(?:[\da-f]{4}\1){3}[\da-f]{12}$/i.test(spelled))
    decline('UUID_TO_BIN of text that is no plain UUID');
  return Buffer.from(spelled.replaceAll('-', ''), 'hex').toString('latin1');
});
const uuid = defineSpelling('binToUuid', (text: Text) =>
  text.length === 16
    ? text.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
    : decline('BIN_TO_UUID of other than 16 bytes'),
);

export const encodingFunctions: Record<string, SqlFunction> = {
  ...codeFunctions,
  hex: unary((arg, context) => opaqueText(hex(arg, context))),
  unhex: unary((arg, context) => unhex({ ...binaryText(255), showsNoDecimals: true }, toText(arg, context))),
  to_base64: unary((arg, context) => base64(newText(ANY_LENGTH, context), bytesOf(arg, context))),
  from_base64: unary((arg, context) =>
    fromBase64({ ...binaryText(ANY_LENGTH), showsNoDecimals: true }, bytesOf(arg, context)),
  ),
  inet_aton: unary((arg, context) => addressOf(UNSIGNED_BIGINT, toText(arg, context))),
  inet_ntoa: unary((arg, context) => dotted({ ...newText(15, context), showsNoDecimals: true }, toInteger(arg))),
  bin_to_uuid: unary((arg, context) =>
    isMysql(context)
      ? uuid(newText(36, context), bytesOf(arg, context))
      : decline('BIN_TO_UUID may be a stored function'),
  ),
  uuid_to_bin: unary((arg, context) =>
    isMysql(context)
      ? uuidBytes(binaryText(16), toText(arg, context))
      : decline('UUID_TO_BIN may be a stored function'),
  ),
  quote: unary(quote),
};
