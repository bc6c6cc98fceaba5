/** The documents and paths that JSON functions take. */
import { decline } from '../../errors.js';
import { type Constant, constant, type ConstantValue, type Expr, literalText } from '../../expression.js';
import { isJson, JSON_TYPE, type StringType } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import { toText } from '../to-text.js';
import { parsedJson } from './parsing.js';
import { isPlainStep, parsePath, type Path, PathFinder, type Step } from './paths.js';

interface Known {
  readonly value?: ConstantValue;
}

const WHOLE = constant(Buffer.from('$'), JSON_TYPE);

export const stepsIn = ({ value }: Known): Step[] => parsePath(Buffer.from(value as Uint8Array).toString());

export function pathIn(path: Known): Path {
  const steps = stepsIn(path);
  return steps.every(isPlainStep) ? steps : decline('a JSON path has more than keys and positions');
}

const constantPath = (path: Expr = WHOLE): Constant =>
  literalText(path) === undefined ? decline('a JSON function needs a constant path') : (path as Constant);

/** A path of keys and positions. */
export function pathOf(given?: Expr): Constant {
  const path = constantPath(given);
  pathIn(path);
  return path;
}

export const hasPosition = (path?: Expr): boolean => pathIn(pathOf(path)).some((step) => typeof step === 'number');

/** A path of any steps. */
export function stepsOf(given: Expr | undefined, context: Context): Constant {
  const path = constantPath(given);
  const ranges = stepsIn(path).flatMap((step) => (typeof step === 'object' && 'from' in step ? [step] : []));
  if (isMysql(context) || ranges.length === 0) return path;
  if (context.dialect.version < 100900) decline('MariaDB has ranges in JSON paths from 10.9');
  if (ranges.some(({ from, to }) => from < 0 || to < 0)) decline('MariaDB finds [last] only in the first row');
  return path;
}

export function isForAll(quantifier: Expr): boolean {
  const word = literalText(quantifier)?.toLowerCase();
  return word === 'one' || word === 'all' ? word === 'all' : decline("a JSON function needs 'one' or 'all'");
}

export function textOf(value: Expr, context: Context): Expr {
  const isText = value.type.kind === 'string' && collationOf(value.type).charset !== 'binary';
  return isText ? toText(value, context) : decline('a JSON function of a value that is not text');
}

/** On MySQL it is in that server's spelling. */
export function documentOf(document: Expr, context: Context): Expr {
  const text = textOf(document, context);
  return isMysql(context) && !isJson(document.type) ? toText(parsedJson(text), context) : text;
}

/** The type of JSON that tells of a document. Whether MariaDB takes it for JSON depends on its version. */
export const derivedJson = (document: StringType, context: Context): StringType =>
  isMysql(context) ? JSON_TYPE : { ...document, nests: 'maybe' };

export function defineAtPath(name: string, of: (part: Text, result: Text) => Text | number | null) {
  const operation = defineOperation(name, {
    create: ({ args }) => {
      const finder = new PathFinder(pathIn(args[1]!));
      const result = new Text();
      return (document: Text) => {
        const part = finder.find(document);
        return part ? of(part, result) : null;
      };
    },
    mayBeNull: () => true,
    range: () => rangeOf(0, 2 ** 30),
  });
  return (
    typeOf: (text: StringType) => Expr['type'],
    [document, path, more]: readonly Expr[],
    context: Context,
  ): Expr => {
    if (more) decline('a JSON function has several paths');
    const text = documentOf(document!, context);
    return operation(typeOf(text.type as StringType), text, pathOf(path));
  };
}
