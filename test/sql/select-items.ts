import type { MyriadError } from '../../sql/errors.js';
import type { Query, Select, SelectExpression } from '../../sql/syntax/tree.js';

export function selectOf(parsed: Query | MyriadError): Select {
  if (parsed instanceof Error) throw parsed;
  if (parsed.body.kind !== 'select') throw new Error(`the query is a ${parsed.body.kind}`);
  return parsed.body;
}

export function itemsOf(parsed: Query | MyriadError): SelectExpression[] {
  return selectOf(parsed).items.filter((item) => item.kind === 'expression');
}
