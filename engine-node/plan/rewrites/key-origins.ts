/** Traces a key back to the table columns whose numbers could stand for it. */
import { type Column, identityOf } from '../../../sql/expression.js';
import { collationOf } from '../../../sql/functions/collations.js';
import { magnitude } from '../../../sql/values/exact.js';
import { EXACT_PAIRS } from '../../runtime/wide-cells.js';
import { factsOf } from '../../table-facts.js';
import { outputIdsOf, type Plan, type Scan, type Subplan } from '../logical.js';
import type { Statement } from '../statement.js';

const [BYTES_PER_ROW, BYTES_PER_KEY, LIKELY_KEY_BYTES] = [4, 40, 48];

export interface Origin {
  /** Those that are not NULL. */
  readonly rows: number;
  /** An estimate of what numbering it takes. */
  readonly bytes: number;
  /** Whether its values are int32s or dictionary codes already. */
  readonly isSmall: boolean;
  readonly isClustered: boolean;
}

/** The one domain that is not a collation's name. */
export const INTEGERS = 'integers';

export const domainOf = ({ type }: Column): string => (type.kind === 'string' ? collationOf(type).name : INTEGERS);

/** A number cannot pass a step that breaks ties by all its columns, unless that step is partitioned by it. */
export function originsOf(key: Column, plan: Plan, statement: Statement): Origin[] | undefined {
  const isAmong = (keys: readonly Column[]): boolean => keys.some((own) => identityOf(own) === identityOf(key));
  const within = (inputs: readonly Subplan[], columns: readonly Column[]): Origin[] | undefined => {
    const position = columns.findIndex((own) => isAmong([own]));
    if (position < 0) return undefined;
    const origins = inputs.map(({ plan: input, columns: { [position]: own } }) =>
      domainOf(own!) === domainOf(key) ? originsOf(own!, input, statement) : undefined,
    );
    return origins.every((each) => each !== undefined) ? origins.flat() : undefined;
  };
  if (!outputIdsOf(plan).has(key.id)) return undefined;
  switch (plan.kind) {
    case 'scan':
      return originIn(key, plan, statement);
    case 'filter':
    case 'compute':
      return originsOf(key, plan.input, statement);
    case 'join':
      return originsOf(key, plan.left, statement) ?? originsOf(key, plan.right, statement);
    case 'aggregate':
      return isAmong(plan.keys) ? originsOf(key, plan.input, statement) : undefined;
    case 'window':
      return isAmong(plan.partition) ? originsOf(key, plan.input, statement) : undefined;
    case 'reuse':
      return within([statement.subplans[plan.subplan]!], plan.columns);
    case 'union':
      return plan.recursion === undefined ? within(plan.inputs, plan.columns) : undefined;
    default:
      return undefined;
  }
}

function originIn(key: Column, scan: Scan, statement: Statement): [Origin] | undefined {
  const { type } = key;
  const position = scan.columns.findIndex((column) => column && identityOf(column) === identityOf(key));
  if (position < 0 || type.kind === 'double') return undefined;
  const table = statement.version.tables[scan.table]!;
  const { rows, columns, clustering } = factsOf(table);
  const { range, nulls } = columns[position]!;
  const size = range ? magnitude(range) : 0;
  if (size >= EXACT_PAIRS) return undefined;
  const isString = type.kind === 'string';
  const keyBytes = BYTES_PER_KEY + (isString ? Math.min(type.length, LIKELY_KEY_BYTES) : 0);
  const bytes = rows * BYTES_PER_ROW + statement.statisticsOf(key.id).distinct * keyBytes;
  const isSmall = isString ? table.summaries[position]!.dictionary !== undefined : size < 2 ** 31 - 1;
  return [{ rows: rows - nulls, bytes, isSmall, isClustered: position === clustering?.position }];
}
