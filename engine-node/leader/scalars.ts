/** Puts the values of finished subqueries into a slice, so that it is compiled as if they were literals. */
import { constant, type ConstantValue, type Expr } from '../../sql/expression.js';
import { isComparison, ordered } from '../../sql/functions/comparisons.js';
import { callOperation, isOperation } from '../../sql/functions/operation.js';
import { Text } from '../../sql/values/text.js';
import { mapExpressions, type Slice, type SliceId } from '../plan/physical.js';
import { isWide } from '../runtime/formats.js';
import type { QueryMemory } from '../runtime/query-memory.js';
import { StringHeap } from '../runtime/string-heap.js';
import type { Chunks, Output } from './open-source.js';

function onlyValue({ formats, chunks }: Chunks, memory: QueryMemory): ConstantValue {
  const { form, array, nullAs } = formats[0]!;
  const held = memory.pool.view(array, chunks[0]!.columns[0]!, 1)[0]!;
  if (held === nullAs || Number.isNaN(held)) return null;
  const strings = new StringHeap(memory.pool, (bytes) => memory.allocate(bytes));
  if (form.kind === 'exact' || form.kind === 'double') return isWide(form) ? strings.wides.toExact(held) : held;
  return strings.view(form.kind === 'code' ? form.dictionary.firstRef + held : held, new Text()).toBytes();
}

export function withScalars(slice: Slice, outputs: ReadonlyMap<SliceId, Output>, memory: QueryMemory): Slice {
  const resolve = (expr: Expr): Expr => {
    if (expr.kind === 'shared') return constant(onlyValue(outputs.get(expr.subquery) as Chunks, memory), expr.type);
    if (expr.kind !== 'call') return expr;
    const args = expr.args.map(resolve);
    if (args.every((arg, i) => arg === expr.args[i])) return expr;
    if (isComparison(expr.name)) return ordered(expr.name, args[0]!, args[1]!);
    return isOperation(expr.name) ? callOperation(expr.name, expr.type, args) : { ...expr, args };
  };
  return mapExpressions(slice, resolve);
}
