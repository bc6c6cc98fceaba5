/**
 * An index on `name(2)` holds 'ßb' whole but only 'ss' of the equal 'ssb', so a search for one misses the other. Each
 * comparison of such a column gains a check, which declines a row whose prefix may fail it.
 */
import { type Call, columnsOf, type Expr, type Form, readsOnly, visit } from '../../../sql/expression.js';
import { requiring } from '../../../sql/functions/agreement.js';
import { hasPlainPrefix } from '../../../sql/functions/index-checks.js';
import { and, isNull, isTrue, not, or, predicate } from '../../../sql/functions/logic.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { INT } from '../../../sql/types.js';
import { type Aggregate, filter, mapInputs, nodesOf, outputIdsOf, type Plan } from '../logical.js';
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
  return lengths.flatMap((length) => {
    const arePlain = test.args.map((arg) => or([isNull(arg), hasPlainPrefix(INT, arg, integer(length))]));
    // A join is much faster if each of its sides can be checked alone.
    if (test.args.every((arg) => columnsOf(arg).length > 0))
      return arePlain.map((isPlain) => requiring(isPlain, REASON));
    const prefixes = test.args.map((arg) => ({
      ...callFunction('left', [arg, integer(length)], context),
      type: arg.type,
    }));
    return requiring(or([and(arePlain), not(isTrue(test)), predicate(operator, prefixes)]), REASON);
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
  if (node.kind === 'filter') return { ...node, conditions: [...node.conditions, ...checks] };
  const checksOn = (side: Plan): Expr[] => checks.filter((check) => readsOnly(check, outputIdsOf(side)));
  const [onLeft, onRight] = [checksOn(node.left), checksOn(node.right)];
  const conditions = [
    ...node.conditions,
    ...checks.filter((check) => !onLeft.includes(check) && !onRight.includes(check)),
  ];
  return { ...node, left: filter(node.left, onLeft), right: filter(node.right, onRight), conditions };
}
