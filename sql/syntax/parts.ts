import type { Expression, Query } from './tree.js';

export type Part = Expression | Query;

function partsIn(value: unknown): Part[] {
  if (typeof value !== 'object' || value === null) return [];
  return 'kind' in value ? partsOf(value as Part) : Object.values(value).flatMap(partsIn);
}

/** An expression and all within it, down to its subqueries but not into them. */
export function partsOf(node: Part): Part[] {
  if (node.kind === 'query') return [node];
  return [node, ...(node.kind === 'cast' ? [node.operand] : Object.values(node)).flatMap(partsIn)];
}
