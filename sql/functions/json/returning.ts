/** MySQL's JSON_VALUE(... RETURNING type), for numbers. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import type { SqlType } from '../../types.js';
import type { Text } from '../../values/text.js';
import { type Context, defineOperation } from '../operation.js';
import { relabel } from '../scaled-integers.js';
import { toDecimal, toDouble } from '../to-number.js';
import { defineAtPath } from './arguments.js';
import { isContainer, isString, isWord, ONE, stringIn, ZERO } from './documents.js';

/** Text that is surely no number gives NULL, as does an array or an object. */
const numberText = defineAtPath('jsonReturnedText', (part, result) => {
  if (isContainer(part) || isWord(part, 'null')) return null;
  if (!isString(part)) return isWord(part, 'true') ? ONE : isWord(part, 'false') ? ZERO : part;
  const text = stringIn(part, result);
  return /^[A-Za-z]/.test(text.toString('latin1')) ? null : text;
});

/** MySQL rounds, wraps around or gives NULL for what does not fit, by its kind and the type. */
function patternFor(type: SqlType): RegExp {
  if (type.kind === 'integer') return type.unsigned ? /^\d{1,18}$/ : /^-?\d{1,18}$/;
  if (type.kind !== 'decimal') return /^-?\d{1,20}(\.\d{1,20})?$/;
  const whole = Math.min(18, type.precision - type.scale);
  return new RegExp(String.raw`^-?(0|\d{0,${whole}})(?<=\d)(\.\d{0,${type.scale}}0*(?<=\d))?$`);
}

const fitting = defineOperation('jsonReturnedNumber', {
  create: ({ args }) => {
    const pattern = patternFor(args[1]!.type);
    return (text: Text) =>
      pattern.test(text.toString('latin1')) ? text : decline('JSON_VALUE finds a value that does not fit its type');
  },
});

/** The last argument is any value of the type that is wanted. */
export function returnedValue([document, path, sample]: readonly Expr[], context: Context): Expr {
  const { type } = sample!;
  const isNumber = type.kind === 'integer' || type.kind === 'decimal' || (type.kind === 'double' && !type.single);
  if (!isNumber) decline('JSON_VALUE returns a type that is not a number');
  const found = numberText((text) => text, [document!, path!], context);
  const text = fitting(found.type, found, sample!);
  if (type.kind === 'double') return relabel(type, toDouble(text));
  return relabel(type, toDecimal(text, type.kind === 'decimal' ? type.scale : 0, 'rounded'));
}
