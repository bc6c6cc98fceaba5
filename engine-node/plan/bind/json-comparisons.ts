/** JSON beside constants, whose meaning on both servers depends on how the operands were written. */
import { decline } from '../../../sql/errors.js';
import { type Expr, isNullConstant } from '../../../sql/expression.js';
import { isComparison } from '../../../sql/functions/comparisons.js';
import { comparedJson } from '../../../sql/functions/json/building.js';
import { equatedJson, listedBeside, orderedJson, unquotedBeside } from '../../../sql/functions/json/comparing.js';
import { typeNameAmong } from '../../../sql/functions/json/type-names.js';
import { jsonNumber, jsonNumberByKind } from '../../../sql/functions/json/scalars.js';
import { type Context, isMysql } from '../../../sql/functions/operation.js';
import { toText } from '../../../sql/functions/to-text.js';
import type { Expression } from '../../../sql/syntax/tree.js';
import { isExactNumber, isJson } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import { membersOf } from './json-calls.js';

/** An operator, or `in` or `between`, with its operands as written and as bound. */
export interface Test {
  readonly operator: string;
  readonly nodes: readonly Expression[];
  readonly values: readonly Expr[];
}

const ARITHMETIC = new Set(['+', '-', '*', '/']);
const EQUALITIES = new Set(['=', '<>', '<=>', 'in']);

const isNumber = ({ type }: Expr): boolean => isExactNumber(type) || type.kind === 'double';
const isText = ({ type }: Expr): boolean => type.kind === 'string' && type.collation !== 'binary';
const areAll = (values: readonly Expr[], is: (value: Expr) => boolean): boolean =>
  values.every((value) => isNullConstant(value) || is(value));

function mysqlOperands({ operator, nodes, values }: Test, subject: number, statement: Statement): Expr[] {
  const { context } = statement;
  if (operator === 'between') {
    const [json, ...bounds] = values as [Expr, ...Expr[]];
    return areAll(bounds, isNumber)
      ? [jsonNumber(json), ...bounds]
      : decline('JSON is between values that are no numbers');
  }
  if (operator === 'in' && !context.standalone && context.dialect.version < 80400)
    decline("how IN compares JSON depends on MySQL's version");
  const json = membersOf({ args: nodes }, values, statement).map((member) => comparedJson(member, context));
  if (!EQUALITIES.has(operator)) return orderedJson(json[0]!, json[1]!);
  const items = json.toSpliced(subject, 1).filter((item) => !isNullConstant(item));
  if (items.some(({ kind }) => kind !== 'constant')) decline('JSON is compared with a value that varies');
  return [...equatedJson(json[subject]!, items), ...values.filter(isNullConstant)];
}

/** MariaDB looks into JSON only where the operand is the very call that extracts it. */
const isExtraction = (node: Expression): boolean => node.kind === 'call' && node.name === 'json_extract';

/** Beside an operand that varies, like an aggregate, it may first be stored as text. */
function arithmeticOperands({ nodes, values }: Test): Expr[] {
  const isDirect = (i: number): boolean => isExtraction(nodes[i]!) && values[1 - i]!.kind === 'constant';
  return values.map((value, i) => (isJson(value.type) && isDirect(i) ? jsonNumberByKind(value) : value));
}

function mariadbOperand({ operator, nodes, values }: Test, subject: number, context: Context): Expr {
  const [node, json, others] = [nodes[subject]!, values[subject]!, values.toSpliced(subject, 1)];
  const isDirect = isExtraction(node);
  if (areAll(others, isNumber)) return (isDirect ? jsonNumberByKind : jsonNumber)(json);
  if (!areAll(others, isText)) decline('JSON is compared with values that are not all numbers or all text');
  if (operator === 'in' || operator === 'between') return listedBeside(toText(json, context), others);
  if (!isDirect) decline('JSON is compared away from where it is extracted');
  // Of two JSON values only the left one is unquoted, and the optimizer may move a constant to the right.
  if (isJson(others[0]!.type) && (subject > 0 || json.kind === 'constant'))
    decline('constant JSON is compared with JSON');
  return unquotedBeside(json, others[0]!);
}

/** Operands that give the same result, but are not JSON. Those of any other operator are left as they are. */
export function withoutJson(written: Test, statement: Statement): readonly Expr[] {
  const { values } = written;
  const operator = written.operator === 'in' && values.length === 2 ? '=' : written.operator;
  const isList = operator === 'in' || operator === 'between';
  if (ARITHMETIC.has(operator) && !isMysql(statement.context)) return arithmeticOperands(written);
  if (!isList && !isComparison(operator) && operator !== '<=>') return values;
  const isSwapped =
    !isList && values[0]!.kind === 'constant' && (values[1]!.kind !== 'constant' || !isJson(values[0]!.type));
  const subject = Number(isSwapped);
  const others = values.toSpliced(subject, 1);
  if (!values.some(({ type }) => isJson(type)))
    return EQUALITIES.has(operator) ? values.with(subject, typeNameAmong(values[subject]!, others)) : values;
  // NOT makes `>=` of `<`, so that those are in doubt too.
  const isMirrored = !isList && !EQUALITIES.has(operator) && !isJson(values[0]!.type) && !isNumber(values[0]!);
  if (isMirrored && !isMysql(statement.context)) decline('MariaDB takes text for greater than JSON that is NULL');
  if (!isList && values.some(({ type }) => type.kind === 'null')) return values;
  if (!isJson(values[subject]!.type) || others.some(({ kind }) => kind !== 'constant'))
    decline('JSON is compared with a value that varies');
  const [test, { context }] = [{ ...written, operator }, statement];
  if (isMysql(context)) return mysqlOperands(test, subject, statement);
  const plain = values.map((value) => (isJson(value.type) ? toText(value, context) : value));
  return plain.with(subject, mariadbOperand(test, subject, context));
}
