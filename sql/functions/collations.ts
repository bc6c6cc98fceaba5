import { isAscii } from 'node:buffer';
import { decline } from '../errors.js';
import { constant, type Expr, literalText } from '../expression.js';
import { type Charset, findCharset } from '../text/charset.js';
import { type Collation, findCollation } from '../text/collation.js';
import { COERCIBILITY, coercibilityOf, INT, type SqlType, type StringType } from '../types.js';
import { Text } from '../values/text.js';
import { defineOperation, type SqlFunction, unary } from './operation.js';

/** Each of these holds every character of those before it. */
const WIDENING_CHARSETS = ['ascii', 'latin1', 'utf8mb3', 'utf8mb4', 'binary'];

export function collationNamed(name: string): Collation {
  return findCollation(name) ?? decline(`the collation ${name} is not supported`);
}

export const collationOf = (type: SqlType): Collation => collationNamed((type as StringType).collation);

const width = (type: StringType): number => WIDENING_CHARSETS.indexOf(collationOf(type).charset);

function stronger(a: StringType, b: StringType): StringType {
  if (coercibilityOf(a) !== coercibilityOf(b)) return coercibilityOf(a) < coercibilityOf(b) ? a : b;
  if (a.collation === b.collation) return a;
  const [aCodes, bCodes] = [collationOf(a).comparesCodes, collationOf(b).comparesCodes];
  // A literal that is all ASCII may yield to narrower text.
  const mayYield =
    coercibilityOf(a) === COERCIBILITY.literal &&
    aCodes !== bCodes &&
    width(a) !== width(b) &&
    ![a, b].some(({ collation }) => collation === 'binary');
  if (width(a) !== width(b) && !mayYield) return width(a) > width(b) ? a : b;
  if (aCodes !== bCodes && !mayYield && coercibilityOf(a) !== COERCIBILITY.explicit) return aCodes ? a : b;
  return decline(`the collations ${a.collation} and ${b.collation} are mixed`);
}

const asciiOnly = defineOperation('asciiOnly', {
  create: () => (text: Text) =>
    isAscii(text.toBuffer()) ? text : decline('text that is not ASCII is converted to a narrower character set'),
});

/** Strings are held as UTF-8, so a change of character set is free as long as it changes no character. */
export function withCollation(expr: Expr, target: StringType): Expr {
  const own = expr.type as StringType;
  const [from, to] = [collationOf(own).charset, collationOf(target).charset];
  const converts =
    to === 'binary' ? from !== 'latin1' : width(own) <= width(target) || coercibilityOf(own) === COERCIBILITY.number;
  const type = { ...target, length: own.length };
  if (converts || keepsItsText(expr, to)) return { ...expr, type };
  const isMadeUp = expr.kind !== 'constant' && coercibilityOf(own) === COERCIBILITY.literal && to === 'utf8mb3';
  return isMadeUp ? asciiOnly(type, expr) : decline(`a ${from} string is converted to ${to}`);
}

/** Gives `?` for a character that the character set of its second argument lacks. */
const recode = defineOperation('recode', {
  create: ({ args }) => {
    const [from, to] = args.map(({ type }) => findCharset(collationOf(type).charset)!) as [Charset, Charset];
    const result = new Text();
    return (text: Text) => {
      if (isAscii(text.toBuffer())) return text;
      const bytes =
        from.name === 'binary' ? text.toBuffer() : (to.name === 'binary' ? from : to).encode(text.toBuffer());
      if (to.name === 'binary') return Text.of(bytes);
      return result.write(to.decode(bytes) ?? decline(`a binary string is not valid ${to.name}`));
    };
  },
});

/** As CONVERT(... USING ...) does it, with loss if need be. */
export function converted(expr: Expr, target: StringType): Expr {
  const own = expr.type as StringType;
  const [from, to] = [collationOf(own).charset, collationOf(target).charset];
  const type = { ...target, length: own.length };
  const keepsBytes = to === 'binary' ? from !== 'latin1' : width(own) <= width(target);
  return keepsBytes ? { ...expr, type } : recode(type, expr, constant(new Uint8Array(), type));
}

/** The bytes that the source holds for a string. */
export const toBytes = (text: Expr): Expr => converted(text, { ...(text.type as StringType), collation: 'binary' });

function keepsItsText(expr: Expr, charsetName: string): boolean {
  if (expr.kind !== 'constant') return false;
  const charset = findCharset(charsetName);
  const text = literalText(expr);
  if (text === undefined) return true;
  if (charsetName === 'binary') return Buffer.byteLength(text) === text.length;
  return charset?.decode(charset.encode(expr.value as Uint8Array)) === text && !text.includes('\ufffd');
}

/** Gives string expressions the one collation in which the source would combine them. */
export function unifyCollations(exprs: readonly Expr[]): Expr[] {
  const winner = exprs.map(({ type }) => type as StringType).reduce(stronger);
  return exprs.map((expr) => withCollation(expr, winner));
}

const describing = (describe: (type: SqlType) => string): SqlFunction =>
  unary(({ type }) => {
    const text =
      type.kind === 'string' && !type.isJson && type.coercibility !== COERCIBILITY.number
        ? describe(type)
        : decline('the collation of a value that is no string');
    return constant(Buffer.from(text), {
      kind: 'string',
      collation: 'utf8mb3_general_ci',
      length: 64,
      coercibility: COERCIBILITY.literal,
    });
  });

/** MariaDB has more levels from 11.5 on. */
const coercibility = unary(({ type }, { dialect }) =>
  type.kind === 'string' && !type.isJson && dialect.version < 110500
    ? constant(coercibilityOf(type), INT)
    : decline("the coercibility of a value that is no string, or that depends on the source's version"),
);

export const collationFunctions: Record<string, SqlFunction> = {
  coercibility,
  collation: describing((type) => collationOf(type).name),
  charset: describing((type) => collationOf(type).charset),
};
