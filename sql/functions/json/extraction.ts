import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { COERCIBILITY, INT, JSON_TYPE, type StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql, type SqlFunction, unary } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { defineAtPath, documentOf, stepsIn, stepsOf, textOf } from './arguments.js';
import {
  childrenOf,
  isContainer,
  isObject,
  isString,
  isWord,
  ONE,
  plainString,
  spellJson,
  stringIn,
  ZERO,
} from './documents.js';
import { inspectionFunctions } from './inspection.js';
import { isPlainStep, leadsToOne, PathFinder } from './paths.js';
import { jsonSearch } from './search.js';
import { isJsonSpace } from './tokens.js';
import { PathMatcher } from './wildcards.js';

const extracted = defineAtPath('jsonExtract', spellJson);
const length = defineAtPath('jsonLength', (part) =>
  isContainer(part) ? childrenOf(part).length / (isObject(part) ? 2 : 1) : 1,
);
const scalar = defineAtPath('jsonValue', (part, result) => {
  if (isContainer(part) || isWord(part, 'null')) return null;
  if (isString(part)) return stringIn(part, result);
  return isWord(part, 'true') ? ONE : isWord(part, 'false') ? ZERO : part;
});

const LONGEST_MYSQL_VALUE = 512;
const MYSQL_VALUE: StringType = {
  kind: 'string',
  collation: 'utf8mb4_0900_bin',
  length: LONGEST_MYSQL_VALUE,
  coercibility: COERCIBILITY.literal,
};
const mysqlScalar = defineAtPath('mysqlJsonValue', (part, result) => {
  if (isWord(part, 'null')) return null;
  const text = (isString(part) ? stringIn : spellJson)(part, result);
  return text.length > LONGEST_MYSQL_VALUE ? decline('JSON_VALUE finds a long value') : text;
});

const unquoted = defineOperation('jsonUnquote', {
  create: () => {
    const [result, finder] = [new Text(), new PathFinder()];
    return (text: Text) => {
      const plain = plainString(text, result);
      if (plain) return plain;
      let first = text.start;
      while (first < text.end && isJsonSpace(text.bytes[first]!)) first++;
      if (!isString(result.view(text.bytes, first, text.end))) return text;
      return finder.find(text)!.length === text.length
        ? stringIn(text, result)
        : decline('JSON_UNQUOTE of a string among spaces');
    };
  },
});

const unquote = (arg: Expr, context: Context): Expr =>
  unquoted(
    { kind: 'string', collation: JSON_TYPE.collation, length: JSON_TYPE.length, coercibility: COERCIBILITY.literal },
    textOf(arg, context),
  );

const matches = defineOperation('jsonExtractAll', {
  create: ({ type, args: [, onMysql, ...given] }) => {
    const paths = given.map(stepsIn);
    const isOne = paths.length === 1 && paths[0]!.every(leadsToOne);
    const matcher = new PathMatcher(paths, onMysql!.value === 1);
    const [part, result] = [new Text(), new Text()];
    const spell = (token: number): string => spellJson(matcher.tokens.view(token, part), result).toString('latin1');
    return (document: Text) => {
      const found = matcher.match(document).map(spell);
      if (found.length === 0) return null;
      result.write(isOne ? found[0]! : `[${found.join(', ')}]`, 'latin1');
      const mayBeCut = !onMysql!.value && result.length > (type as StringType).length;
      return mayBeCut ? decline('MariaDB may cut extracted JSON short') : result;
    };
  },
  mayBeNull: () => true,
});

function extract(args: readonly Expr[], context: Context): Expr {
  const typeOf = (text: StringType): StringType =>
    isMysql(context) ? { ...JSON_TYPE, castsByKind: true } : { ...text, isJson: true };
  const paths = args.slice(1).map((path) => stepsOf(path, context));
  if (paths.length === 1 && stepsIn(paths[0]!).every(isPlainStep)) return extracted(typeOf, args, context);
  const text = documentOf(args[0]!, context);
  return matches(typeOf(text.type as StringType), text, integer(Number(isMysql(context))), ...paths);
}

const container = defineAtPath('jsonQuery', (part) => (isContainer(part) ? part : null));

function query(args: readonly Expr[], context: Context): Expr {
  if (isMysql(context)) decline('MySQL has no JSON_QUERY');
  return container((text) => ({ ...text, nests: 'surely' }), args, context);
}

export const jsonFunctions: Record<string, SqlFunction> = {
  ...inspectionFunctions,
  json_extract: { arity: [2, Infinity], bind: extract },
  json_query: { arity: [2, 2], bind: query },
  json_search: jsonSearch,
  json_unquote: unary(unquote),
  json_length: { arity: [1, 2], bind: (args, context) => length(() => INT, args, context) },
  json_value: {
    arity: [2, 2],
    bind: (args, context) =>
      isMysql(context) ? mysqlScalar(() => MYSQL_VALUE, args, context) : scalar((text) => text, args, context),
  },
};
