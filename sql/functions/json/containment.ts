/** Whether a document holds a value or a path. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { INT } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import type { Text } from '../../values/text.js';
import { literalText } from '../conversions.js';
import { and, or } from '../logic.js';
import { type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { childrenOf, partAt, type Tokens, tokensOf } from './documents.js';
import { documentOf, pathIn, pathOf } from './extraction.js';

const isNumber = (token: string): boolean => /^[-\d]/.test(token);

/** The servers compare fractions, long numbers and escapes in their own ways. */
function areEqual(a: string, b: string): boolean {
  if (a === b) return true;
  const isOdd = (token: string): boolean =>
    isNumber(token) ? !/^(0|-?[1-9]\d{0,11})$/.test(token) : /\\[u/]/.test(token);
  if (isNumber(a) === isNumber(b) && (isOdd(a) || isOdd(b))) decline('JSON_CONTAINS compares fractions or escapes');
  return false;
}

function contains(target: Tokens, candidate: Tokens, isNested = false): boolean {
  if (target[0] === '[') {
    if (isNested) decline('JSON_CONTAINS meets an array in an array');
    const wanted = candidate[0] === '[' ? childrenOf(candidate) : [candidate];
    return wanted.every((each) => childrenOf(target).some((item) => contains(item, each, true)));
  }
  if (target[0] !== '{' || candidate[0] !== '{') return areEqual(target[0]!, candidate[0]!);
  const members = childrenOf(candidate);
  return members.every(([key], i) => {
    if (i % 2 === 1) return true;
    const found = partAt(target, [key!.includes('\\') ? decline('a JSON key is escaped') : key!.slice(1, -1)]);
    return found !== undefined && contains(found, members[i + 1]!);
  });
}

const containing = defineOperation('jsonContains', {
  create: ({ args }) => {
    const path = pathIn(args[2]!);
    return (document: Text, candidate: Text, _: Text, missingIsNull: number) => {
      const target = partAt(tokensOf(document), path);
      if (target) return Number(contains(target, tokensOf(candidate)));
      return missingIsNull ? null : decline("what JSON_CONTAINS gives for a missing path depends on MariaDB's version");
    };
  },
  mayBeNull: () => true,
  range: () => rangeOf(0, 1),
});

const havingPath = defineOperation('jsonHasPath', {
  create: ({ args }) => {
    const path = pathIn(args[1]!);
    return (document: Text) => Number(partAt(tokensOf(document), path) !== undefined);
  },
  range: () => rangeOf(0, 1),
});

function containsPath([document, quantifier, ...paths]: readonly Expr[], context: Context): Expr {
  const word = literalText(quantifier!)?.toLowerCase();
  if (word !== 'one' && word !== 'all') decline("JSON_CONTAINS_PATH needs 'one' or 'all'");
  if (paths.some((path) => pathIn(pathOf(path)).some((step) => typeof step === 'number')))
    decline('JSON_CONTAINS_PATH with a position');
  return (word === 'one' ? or : and)(paths.map((path) => havingPath(INT, documentOf(document!, context), path)));
}

export const containmentFunctions: Record<string, SqlFunction> = {
  json_contains: {
    arity: [2, 3],
    bind: ([document, candidate, path], context) => {
      const wanted = literalText(candidate!) === undefined ? documentOf(candidate!, context) : candidate!;
      return containing(INT, documentOf(document!, context), wanted, pathOf(path), integer(Number(isMysql(context))));
    },
  },
  json_contains_path: { arity: [3, Infinity], bind: containsPath },
};
