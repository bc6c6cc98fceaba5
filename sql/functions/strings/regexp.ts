/** Each operation takes the text, the pattern and MySQL's match type first. The last two are constants. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { RegularExpression, withFlags } from '../../text/regular-expression.js';
import { replacementOf } from '../../text/replacement.js';
import { BIGINT, COERCIBILITY, coercibilityOf, INT, type StringType } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf, toBytes, withCollation } from '../collations.js';
import {
  binary,
  type Context,
  declineIfSource,
  defineOperation,
  isMysql,
  type Signature,
  type SqlFunction,
} from '../operation.js';
import { declineOutside, integer } from '../scaled-integers.js';
import { textConstant, toText } from '../to-text.js';
import { ANY_LENGTH, joinsSafely, LONGEST, reserveBuilt, resultOf, toTexts } from './characters.js';
import { preparing } from './preparing.js';

type Arguments = Pick<Signature, 'args'>;

const isBinary = ({ type }: Pick<Expr, 'type'>): boolean => collationOf(type).charset === 'binary';
const encodingOf = ({ args }: Arguments) => (isBinary(args[0]!) ? 'latin1' : 'utf8');

function compile({ args }: Arguments): RegularExpression {
  const [pattern, matchType] = [args[1]!, args[2]!].map(({ value }) =>
    Buffer.from(value as Uint8Array).toString(encodingOf({ args })),
  );
  const ignoresCase = collationOf(args[0]!.type).name.endsWith('_ci');
  const options = { ignoresCase, isMultiline: false, dotTakesNewline: false, isBinary: isBinary(args[0]!) };
  return new RegularExpression(pattern!, withFlags(options, matchType!));
}

function operands([text, pattern, ...others]: readonly Expr[], matchType: Expr | undefined, context: Context): Expr[] {
  const letters = matchType ? literalText(matchType) : '';
  if (letters === undefined || /[^cimn]/.test(letters)) decline('a match type is not a constant of c, i, m and n');
  if (!literalText(toText(pattern!, context))) decline('a regular expression is empty or not a constant');
  const texts = toTexts([text!, pattern!, ...others], context);
  const all = texts.toSpliced(2, 0, textConstant(letters, context));
  compile({ args: all });
  return all;
}

/** Of a function that tells where or what it matched. */
function textOperands(args: readonly Expr[], matchType: Expr | undefined, context: Context): Expr[] {
  const texts = operands(args, matchType, context);
  return isBinary(texts[0]!) ? decline('a regular expression on a binary string') : texts;
}

/** On MySQL, the replacement has no say in the collation. */
function replacementOperands(args: readonly [Expr, Expr, Expr], matchType: Expr | undefined, context: Context): Expr[] {
  if (!isMysql(context)) return textOperands(args, matchType, context);
  const [text, pattern, to] = args;
  if (!joinsSafely(text, to))
    declineIfSource(context, 'MySQL may garble a replacement that is not ASCII in a computed value');
  const texts = textOperands([text, pattern], matchType, context);
  return [...texts, withCollation(toText(to, context), texts[0]!.type as StringType)];
}

/** A position, occurrence or option, which only MySQL has. */
function setting(arg: Expr | undefined, least: number, context: Context, most = LONGEST): Expr {
  if (!arg) return integer(least);
  if (!isMysql(context) || arg.type.kind !== 'integer')
    decline("a regular expression's position or occurrence is no integer, or on MariaDB");
  return declineOutside(arg, least, most);
}

const SURROGATE = /[\ud800-\udfff]/;

/** Past the end, MySQL may fail. Its versions count a character of four bytes as one or two. */
function indexOf(text: string, position: number): number {
  const isSure = position === 1 || (position <= text.length && !SURROGATE.test(text));
  return isSure ? position - 1 : decline('a regular expression begins past the end, or in text with rare characters');
}

const matches = defineOperation('regexp', {
  create: (signature) => {
    const [expression, encoding] = [compile(signature), encodingOf(signature)] as const;
    return (text: Text) => Number(expression.find(text.toString(encoding)) !== null);
  },
  range: () => rangeOf(0, 1),
});

function match(text: Expr, pattern: Expr, matchType: Expr | undefined, context: Context): Expr {
  if (isMysql(context)) return matches(INT, ...textOperands([text, pattern], matchType, context));
  // REGEXP BINARY sees latin1 as the source holds it.
  const isCast =
    pattern.type.kind === 'string' && isBinary(pattern) && coercibilityOf(pattern.type) <= COERCIBILITY.column;
  const own = toText(text, context);
  const isOutweighed = isCast && coercibilityOf(own.type as StringType) !== COERCIBILITY.explicit;
  return matches(INT, ...operands([isOutweighed ? toBytes(own) : own, pattern], matchType, context));
}

const matchedText = defineOperation('regexpSubstring', {
  create: (signature) => {
    const [expression, result] = [compile(signature), new Text()];
    return (text: Text, _: Text, __: Text, position: number, occurrence: number, missingIsNull: number) => {
      const subject = text.toString('utf8');
      const found = expression.find(subject, indexOf(subject, position), occurrence);
      return !found && missingIsNull ? null : result.write(found?.[0] ?? '');
    };
  },
  mayBeNull: () => true,
});

/** Unlike the others, it cuts off what is before the position, so that `^` matches there. */
const matchedPlace = defineOperation('regexpPlace', {
  create: (signature) => {
    const expression = compile(signature);
    return (text: Text, _: Text, __: Text, position: number, occurrence: number, wantsEnd: number) => {
      const whole = text.toString('utf8');
      const subject = whole.slice(indexOf(whole, position));
      const found = expression.find(subject, 0, occurrence);
      if (!found) return 0;
      const before = subject.slice(0, found.index + wantsEnd * found[0].length);
      return position + (SURROGATE.test(before) ? Array.from(before).length : before.length);
    };
  },
  range: () => rangeOf(0, LONGEST),
});

const replaced = defineOperation('regexpReplace', {
  create: (signature) => {
    const [expression, result] = [compile(signature), new Text()];
    const flavor = signature.args.at(-1)!.value ? 'mysql' : 'mariadb';
    const replacementFor = preparing(signature.args[3]!, (to) =>
      replacementOf(to.toString('utf8'), expression, flavor),
    );
    return (text: Text, _: Text, __: Text, to: Text, position: number, occurrence: number) => {
      const subject = text.toString('utf8');
      reserveBuilt(result, text.length * Math.max(1, to.length));
      return result.write(expression.replace(subject, replacementFor(to), indexOf(subject, position), occurrence));
    };
  },
});

const flavorOf = (context: Context): Expr => integer(Number(isMysql(context)));

export const regexpFunctions: Record<string, SqlFunction> = {
  regexp: binary((text, pattern, context) => match(text, pattern, undefined, context)),
  regexp_like: {
    arity: [2, 3],
    bind: ([text, pattern, matchType], context) =>
      isMysql(context) ? match(text!, pattern!, matchType, context) : decline('REGEXP_LIKE may be a stored function'),
  },
  regexp_instr: {
    arity: [2, 6],
    bind: ([text, pattern, position, occurrence, wantsEnd, matchType], context) =>
      matchedPlace(
        isMysql(context) ? BIGINT : INT,
        ...textOperands([text!, pattern!], matchType, context),
        setting(position, 1, context),
        setting(occurrence, 1, context),
        setting(wantsEnd, 0, context, 1),
      ),
  },
  regexp_substr: {
    arity: [2, 5],
    bind: ([text, pattern, position, occurrence, matchType], context) => {
      const texts = textOperands([text!, pattern!], matchType, context);
      const settings = [setting(position, 1, context), setting(occurrence, 1, context)];
      return matchedText(resultOf(texts), ...texts, ...settings, flavorOf(context));
    },
  },
  regexp_replace: {
    arity: [3, 6],
    bind: ([text, pattern, to, position, occurrence, matchType], context) => {
      const texts = replacementOperands([text!, pattern!, to!], matchType, context);
      const settings = [setting(position, 1, context), setting(occurrence, 0, context)];
      return replaced(resultOf(texts, ANY_LENGTH), ...texts, ...settings, flavorOf(context));
    },
  },
};
