import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import { isExactNumber, isJson } from '../../types.js';
import { unifyCollations } from '../collations.js';
import { unifyNumbers } from '../compared-types.js';
import { type Context, isMysql } from '../operation.js';
import { jsonString } from './scalars.js';

/** A JSON value is served where it is a string beside strings or a number beside numbers. */
export function unifyJson(exprs: readonly Expr[], context: Context): Expr[] {
  const [json, other, ...rest] = isJson(exprs[0]!.type) ? exprs : exprs.toReversed();
  if (!other || rest.length > 0 || isJson(other.type) || other.kind !== 'constant')
    decline('JSON is compared with more than one constant');
  if ('nests' in json!.type) decline('JSON is compared away from where it is extracted');
  if (isExactNumber(other.type) || other.type.kind === 'double') return unifyNumbers(exprs, context);
  const text =
    other.type.kind === 'string' && other.type.collation !== 'binary'
      ? other
      : decline(`JSON is compared with a ${other.type.kind}`);
  const unquoted = jsonString(json!);
  const type = isMysql(context)
    ? { ...unquoted.type, collation: 'utf8mb4_0900_bin' }
    : unifyCollations([unquoted, text])[0]!.type;
  return exprs.map((expr) => ({ ...(expr === json ? unquoted : expr), type }));
}
