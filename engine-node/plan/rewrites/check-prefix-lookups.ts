/**
 * An index on `name(2)` holds 'ßb' whole but only 'ss' of the equal 'ssb', so a search for one misses the other. Each
 * comparison of such a column gains a check, which declines a row that passes it while its prefix does not.
 */
import { type Call, type Expr, type Form, visit } from '../../../sql/expression.js';
import { requiring } from '../../../sql/functions/agreement.js';
import { isTrue, not, or, predicate } from '../../../sql/functions/logic.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { type Aggregate, filter, mapInputs, nodesOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';

const REASON = 'an index on a prefix may miss text that is spelled with more or fewer characters';
const TESTS_OF_PREFIXES: Record<string, Form | undefined> = {
  '=': '=',
  '<=>': '<=>',
  in: 'in',
  '<': '<=',
  '<=': '<=',
  '>': '>=',
  '>=': '>=',
};

function checksOf(test: Call, { indexedPrefixes, context }: Statement): Expr[] {
  const operator = TESTS_OF_PREFIXES[test.name];
  if (!operator) return [];
  const lengths = test.args.flatMap((arg) => (arg.kind === 'column' ? (indexedPrefixes.get(arg.id) ?? []) : []));
  return lengths.map((length) => {
    const prefixes = test.args.map((arg) => ({
      ...callFunction('left', [arg, integer(length)], context),
      type: arg.type,
    }));
    return requiring(or([not(isTrue(test)), predicate(operator, prefixes)]), REASON);
  });
}

/** A UNIQUE prefix admits both spellings, yet the source may take each row for a group of its own. */
function checksOfKeys({ input, keys }: Aggregate, { version, context }: Statement): Expr[] {
  return nodesOf(input).flatMap((node) => {
    if (node.kind !== 'scan') return [];
    const { columns, primaryKey, indexes } = version.tables[node.table]!.schema;
    const unique = [...primaryKey, ...indexes.flatMap((index) => (index.unique ? index.columns : []))];
    return unique.flatMap((position) => {
      const key = keys.find(({ id }) => id === node.columns[position]?.id);
      const [shortest] = columns[position]!.indexedPrefixes ?? [];
      if (!key || shortest === undefined) return [];
      const isCut = predicate('>', [callFunction('char_length', [key], context), integer(shortest)]);
      return requiring(not(isTrue(isCut)), 'text is grouped that is longer than its UNIQUE prefix');
    });
  });
}

export function checkPrefixLookups(plan: Plan, statement: Statement): Plan {
  if (statement.indexedPrefixes.size === 0) return plan;
  const node = mapInputs(plan, (input) => checkPrefixLookups(input, statement));
  if (node.kind === 'aggregate') return { ...node, input: filter(node.input, checksOfKeys(node, statement)) };
  if (node.kind !== 'filter' && node.kind !== 'join') return node;
  const checks: Expr[] = [];
  for (const condition of node.conditions)
    visit(condition, (part) => part.kind === 'call' && checks.push(...checksOf(part, statement)));
  return { ...node, conditions: [...node.conditions, ...checks] };
}
