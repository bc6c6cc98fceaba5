/** A recursive table takes its columns' types from its first SELECT, the anchor, and later rows must fit them. */
import type { Expr } from '../../../sql/expression.js';
import { provided } from '../../../sql/functions/agreement.js';
import { requireReal } from '../../../sql/functions/dates/conversions.js';
import { isNull, or, predicate } from '../../../sql/functions/logic.js';
import { type Context, declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import type { Expression, QueryBody } from '../../../sql/syntax/tree.js';
import { isTemporal, type SqlType, type StringType } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import { fitted } from './fitting.js';
import type { BoundQuery } from './scope.js';

/** How each column was written, where that is known. A table's column counts as named even if a `*` selected it. */
export function anchorItems(
  anchor: QueryBody,
  { outputs }: BoundQuery,
  statement: Statement,
): (Expression | undefined)[] {
  const items = anchor.kind === 'select' ? anchor.items : [];
  const written = items.map((item) => (item.kind === 'expression' ? item.expression : undefined));
  const [firstStar, lastStar] = [written.indexOf(undefined), written.lastIndexOf(undefined)];
  return outputs.map(({ name, expr }, i) => {
    const fromEnd = i - outputs.length + written.length;
    if (firstStar < 0 || i < firstStar) return written[i];
    if (fromEnd > lastStar) return written[fromEnd];
    const isStored = expr.kind === 'column' && statement.storedColumns.has(expr.id);
    const isAmongStars = written.slice(firstStar, lastStar).every((node) => !node);
    return isStored && isAmongStars ? { kind: 'column', database: null, table: null, name } : undefined;
  });
}

/** How long a string the source surely makes room for. */
function roomIn(node: Expression | undefined, { length }: StringType): number {
  if (node?.kind === 'cast' && node.target.kind === 'char') return node.target.length ?? 0;
  const whole = node?.kind === 'call' && node.name === 'substring_index' ? node.args[0] : node;
  return whole?.kind === 'column' || whole?.kind === 'string' ? length : 0;
}

/** Under these modes the source fails a recursive table that is given a zero date. */
export const withStorableDates = (value: Expr, { standalone, sqlMode }: Context): Expr =>
  isTemporal(value.type) && !standalone && sqlMode.includes('NO_ZERO') ? requireReal(value) : value;

export function likeAnchor(value: Expr, anchor: Expression | undefined, type: SqlType, context: Context): Expr {
  if (type.kind === 'enum' && isMysql(context)) declineIfSource(context, 'MySQL makes text of a recursive ENUM');
  if (type.kind !== 'string') return withStorableDates(fitted(value, type, 0, context), context);
  const text = fitted(value, type, roomIn(anchor, type), context);
  if (anchor?.kind !== 'column') return text;
  // A table's column may be a CHAR, which drops trailing spaces, or a BINARY, which pads.
  const lengthOf = (expr: Expr): Expr => callFunction('char_length', [expr], context);
  const kept = type.collation === 'binary' ? integer(type.length) : lengthOf(callFunction('rtrim', [text], context));
  const isKept = or([isNull(text), predicate('=', [lengthOf(text), kept])]);
  return provided(isKept, text, 'a recursive column of fixed length may trim or pad a value');
}
