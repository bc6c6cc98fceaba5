import { decline } from '../../errors.js';
import { constant, type Expr } from '../../expression.js';
import { INT, JSON_TYPE, type StringType } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { COERCIBILITY, literalText, toText } from '../conversions.js';
import { type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import { childrenOf, parsePath, partAt, spellJson, type Tokens, tokensOf } from './documents.js';

const WHOLE = constant(Buffer.from('$'), JSON_TYPE);
const isJson = ({ type }: Expr): boolean => type.kind === 'string' && type.isJson === true;

function defineAtPath(name: string, of: (part: Tokens) => string | number | null) {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const path = parsePath(Buffer.from(args[1]!.value as Uint8Array).toString());
      const result = new Text();
      return (document: Text) => {
        const part = partAt(tokensOf(document), path);
        const value = part ? of(part) : null;
        return typeof value === 'string' ? result.write(value) : value;
      };
    },
    mayBeNull: () => true,
    range: () => rangeOf(0, 2 ** 30),
  });
  return (
    typeOf: (text: StringType) => Expr['type'],
    [document, path = WHOLE, more]: readonly Expr[],
    context: Context,
  ): Expr => {
    // MySQL would first bring text into its own spelling.
    const isReadable = isMysql(context) ? isJson(document!) : document!.type.kind === 'string';
    const text = toText(document!, context);
    if (!isReadable || collationOf(text.type).charset === 'binary')
      decline('a JSON function of a value that is not JSON');
    parsePath((!more && literalText(path)) || decline('a JSON function needs one constant path'));
    return operation(typeOf(text.type as StringType), text, path);
  };
}

const SCALARS: Record<string, string | undefined> = { true: '1', false: '0' };
const extracted = defineAtPath('jsonExtract', spellJson);
const length = defineAtPath('jsonLength', (part) =>
  part.length === 1 ? 1 : childrenOf(part).length / (part[0] === '{' ? 2 : 1),
);
const scalar = defineAtPath('jsonValue', ([token = '', more]) => {
  if (more || token === 'null') return null;
  return token.startsWith('"') ? (JSON.parse(token) as string) : (SCALARS[token] ?? token);
});

const unquoted = defineOperation('jsonUnquote', {
  create: () => {
    const result = new Text();
    return (text: Text) => {
      const spelled = text.toString('utf8');
      if (!spelled.trimStart().startsWith('"')) return text;
      const [token] = tokensOf(text);
      return token === spelled
        ? result.write(JSON.parse(token) as string)
        : decline('JSON_UNQUOTE of a string among spaces');
    };
  },
});

function unquote(arg: Expr, context: Context): Expr {
  const text = toText(arg, context);
  if (arg.type.kind !== 'string' || collationOf(text.type).charset === 'binary')
    decline('JSON_UNQUOTE of a value that is not text');
  return unquoted(
    { kind: 'string', collation: JSON_TYPE.collation, length: JSON_TYPE.length, coercibility: COERCIBILITY.literal },
    text,
  );
}

export const jsonFunctions: Record<string, SqlFunction> = {
  json_extract: {
    arity: [2, Infinity],
    bind: (args, context) => extracted((text) => ({ ...text, isJson: true }), args, context),
  },
  json_unquote: unary(unquote),
  json_length: { arity: [1, 2], bind: (args, context) => length(() => INT, args, context) },
  json_value: {
    arity: [2, 2],
    bind: (args, context) =>
      isMysql(context) ? decline("MySQL's JSON_VALUE is not supported") : scalar((text) => text, args, context),
  },
};
