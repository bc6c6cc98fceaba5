/** Whether a document holds a value or a path. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { INT } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import type { Text } from '../../values/text.js';
import { and, or } from '../logic.js';
import { binary, type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { documentOf, hasPosition, isForAll, pathIn, pathOf } from './arguments.js';
import {
  areSpelledAlike,
  childrenOf,
  hasOddEscape,
  isArray,
  isContainer,
  isNumber,
  isObject,
  isString,
} from './documents.js';
import { areEqualJson } from './order.js';
import { PathFinder } from './paths.js';

type Equality = (a: Text, b: Text) => boolean;

function isOdd(part: Text): boolean {
  if (isNumber(part)) return !/^(0|-?[1-9]\d{0,11})$/.test(part.toString('latin1'));
  return isString(part) && hasOddEscape(part);
}

/** MariaDB compares fractions, long numbers and escapes in its own ways. */
function areEqualScalars(a: Text, b: Text): boolean {
  if (areSpelledAlike(a, b)) return true;
  if (isNumber(a) === isNumber(b) && (isOdd(a) || isOdd(b))) decline('MariaDB compares JSON with fractions or escapes');
  return false;
}

function contains(target: Text, candidate: Text, areEqual: Equality, isNested = false): boolean {
  if (isArray(target)) {
    if (isNested) decline('JSON_CONTAINS meets an array in an array');
    const wanted = isArray(candidate) ? childrenOf(candidate) : [candidate];
    const items = childrenOf(target);
    return wanted.every((each) => items.some((item) => contains(item, each, areEqual, true)));
  }
  if (!isObject(target) || !isObject(candidate)) return areEqual(target, candidate);
  const members = childrenOf(candidate);
  return members.every((key, i) => {
    if (i % 2 === 1) return true;
    if (key.toString('latin1').includes('\\')) decline('a JSON key is escaped');
    const found = new PathFinder([key]).find(target);
    return found !== undefined && contains(found, members[i + 1]!, areEqual);
  });
}

const containing = defineOperation('jsonContains', {
  create: ({ args }) => {
    const [finder, whole] = [new PathFinder(pathIn(args[2]!)), new PathFinder()];
    const areEqual = args[3]!.value ? areEqualJson : areEqualScalars;
    return (document: Text, candidate: Text, _: Text, onMysql: number, missingIsFalse: number) => {
      const target = finder.find(document);
      if (target) return Number(contains(target, whole.find(candidate)!, areEqual));
      if (onMysql) return null;
      return missingIsFalse ? 0 : decline("what JSON_CONTAINS gives for a missing path depends on MariaDB's version");
    };
  },
  mayBeNull: () => true,
  range: () => rangeOf(0, 1),
});

const havingPath = defineOperation('jsonHasPath', {
  create: ({ args }) => {
    const finder = new PathFinder(pathIn(args[1]!));
    return (document: Text) => Number(finder.find(document) !== undefined);
  },
  range: () => rangeOf(0, 1),
});

function containsValue([document, candidate, path]: readonly Expr[], context: Context): Expr {
  const flags = [isMysql(context), Math.trunc(context.dialect.version / 100) === 1011];
  const [text, wanted] = [documentOf(document!, context), documentOf(candidate!, context)];
  return containing(INT, text, wanted, pathOf(path), ...flags.map((flag) => integer(Number(flag))));
}

function containsPath([document, quantifier, ...paths]: readonly Expr[], context: Context): Expr {
  const connect = isForAll(quantifier!) ? and : or;
  if (paths.some(hasPosition)) decline('JSON_CONTAINS_PATH with a position');
  return connect(paths.map((path) => havingPath(INT, documentOf(document!, context), path)));
}

function exists(document: Expr, path: Expr, context: Context): Expr {
  if (isMysql(context)) decline('MySQL has no JSON_EXISTS');
  return havingPath(INT, documentOf(document, context), pathOf(path));
}

const elementsOf = (json: Text): Text[] => (isArray(json) ? childrenOf(json) : [json]);

const shareElement = (ours: readonly Text[], theirs: readonly Text[], areEqual: Equality): boolean =>
  ours.some((one) => theirs.some((other) => areEqual(one, other)));

function shareMember(a: Text, b: Text): boolean {
  const [ours, theirs] = [childrenOf(a), childrenOf(b)];
  const isShared = (key: Text, i: number): boolean =>
    theirs.some((other, j) => j % 2 === 0 && areSpelledAlike(key, other) && areEqualJson(ours[i + 1]!, theirs[j + 1]!));
  return ours.some((key, i) => i % 2 === 0 && isShared(key, i));
}

const mysqlOverlap = defineOperation('mysqlJsonOverlaps', {
  create: () => (a: Text, b: Text) =>
    Number(isObject(a) && isObject(b) ? shareMember(a, b) : shareElement(elementsOf(a), elementsOf(b), areEqualJson)),
  range: () => rangeOf(0, 1),
});

const mariadbOverlap = defineOperation('jsonOverlaps', {
  create: () => {
    const [left, right] = [new PathFinder(), new PathFinder()];
    const scalarsOf = (document: Text, whole: PathFinder): Text[] => {
      const elements = elementsOf(whole.find(document)!);
      if (elements.some(isContainer)) decline("MariaDB's JSON_OVERLAPS meets an object or an array in an array");
      return elements;
    };
    return (a: Text, b: Text) => Number(shareElement(scalarsOf(a, left), scalarsOf(b, right), areEqualScalars));
  },
  range: () => rangeOf(0, 1),
});

function overlaps(a: Expr, b: Expr, context: Context): Expr {
  if (context.dialect.version < (isMysql(context) ? 80017 : 100900)) decline('the source has no JSON_OVERLAPS');
  return (isMysql(context) ? mysqlOverlap : mariadbOverlap)(INT, documentOf(a, context), documentOf(b, context));
}

const membership = defineOperation('jsonMemberOf', {
  create: () => (value: Text, array: Text) => Number(shareElement([value], elementsOf(array), areEqualJson)),
  range: () => rangeOf(0, 1),
});

export const isMemberOf = (json: Expr, array: Expr, context: Context): Expr =>
  membership(INT, json, documentOf(array, context));

export const containmentFunctions: Record<string, SqlFunction> = {
  json_contains: { arity: [2, 3], bind: containsValue },
  json_contains_path: { arity: [3, Infinity], bind: containsPath },
  json_exists: binary(exists),
  json_overlaps: binary(overlaps),
};
