/** GET_FORMAT. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import type { Context } from '../operation.js';
import { textConstant } from '../to-text.js';

const ISO = { date: '%Y-%m-%d', time: '%H:%i:%s', datetime: '%Y-%m-%d %H:%i:%s' };
const FORMATS = new Map<string, Record<string, string>>([
  ['usa', { date: '%m.%d.%Y', time: '%h:%i:%s %p', datetime: '%Y-%m-%d %H.%i.%s' }],
  ['eur', { date: '%d.%m.%Y', time: '%H.%i.%s', datetime: '%Y-%m-%d %H.%i.%s' }],
  ['internal', { date: '%Y%m%d', time: '%H%i%s', datetime: '%Y%m%d%H%i%s' }],
  ['iso', ISO],
  ['jis', ISO],
]);

export function standardFormat(kind: Expr, standard: Expr, context: Context): Expr {
  const formats = FORMATS.get(literalText(standard)?.toLowerCase() ?? '');
  const format = formats?.[literalText(kind)!] ?? decline('GET_FORMAT of a standard that is unknown or not a constant');
  return textConstant(format, context);
}
