import { type Column, type ColumnId, type Expr, identityOf, isCall } from '../../../sql/expression.js';
import { collationOf } from '../../../sql/functions/collations.js';
import { INT } from '../../../sql/types.js';
import { magnitude } from '../../../sql/values/exact.js';
import { EXACT_PAIRS } from '../../runtime/wide-cells.js';
import { factsOf } from '../../table-facts.js';
import { rowsOf } from '../estimate/rows.js';
import {
  type Aggregate,
  carry,
  type Join,
  mapInputs,
  type NumberColumn,
  outputIdsOf,
  type Plan,
  type Scan,
} from '../logical.js';
import type { Statement } from '../statement.js';

const LEAST_ROWS = 2 ** 14;
/** A whole column is numbered, however few of its rows a query keeps. */
const MOST_ROWS_FOR_EACH_USED = 8;
const [BYTES_PER_ROW, BYTES_PER_KEY, LIKELY_KEY_BYTES] = [4, 40, 48];

/** A table's column that could be numbered. */
interface Origin extends NumberColumn {
  /** Those that are not NULL. */
  readonly rows: number;
  readonly bytes: number;
  /** Whether its values are int32s or dictionary codes already. */
  readonly isSmall: boolean;
  readonly isClustered: boolean;
}

/**
 * Groups, partitions and joins by small dense numbers in place of strings and large integers. Those are held by
 * reference, so each comparison misses the processor's cache, while numbers address tables directly and filter scans.
 * A node numbers the keys in the order that it meets them, so numbers must not be sorted by, nor leave the node.
 */
export class KeyNumberer {
  /** An estimate of what the numbers will take. */
  bytes = 0;
  private readonly numbers = new Map<ColumnId, NumberColumn>();

  constructor(private readonly statement: Statement) {}

  /** From the top down, so that all that is wanted of a scan is known by its turn. */
  rewrite(original: Plan): Plan {
    const plan = this.numberOwnKeys(original);
    const rewritten = mapInputs(plan, (input) => this.rewrite(input));
    return rewritten.kind === 'aggregate' ? this.countingNumbers(rewritten) : rewritten;
  }

  private numberOwnKeys(plan: Plan): Plan {
    switch (plan.kind) {
      case 'scan':
        return { ...plan, numbers: plan.columns.flatMap((column) => (column && this.numbers.get(column.id)) ?? []) };
      case 'aggregate': {
        const keys = plan.keys.map((key) => this.groupKey(key, plan.input));
        const replaced = plan.keys.filter((key, i) => key !== keys[i]);
        return { ...plan, keys, accumulations: [...plan.accumulations, ...replaced.map(carry)] };
      }
      case 'window':
        return { ...plan, partition: plan.partition.map((key) => this.groupKey(key, plan.input)) };
      case 'join':
        return { ...plan, conditions: plan.conditions.map((condition) => this.joinCondition(condition, plan)) };
      default:
        return plan;
    }
  }

  private groupKey(key: Column, input: Plan): Column {
    const origin = this.originOf(key, input);
    if (!origin) return key;
    const isWanted = this.numbers.has(key.id) || (!origin.isClustered && this.pays([origin], [input]));
    return isWanted ? this.numberOf(key, origin) : key;
  }

  private joinCondition(condition: Expr, { left, right }: Join): Expr {
    if (!isCall(condition, '=') && !isCall(condition, '<=>')) return condition;
    const keys = condition.args.filter((arg) => arg.kind === 'column');
    const origins = keys.flatMap((key) => this.originOf(key, outputIdsOf(left).has(key.id) ? left : right) ?? []);
    if (origins.length < 2 || origins[0]!.domain !== origins[1]!.domain) return condition;
    // Codes of two dictionaries compare no better than strings do.
    const joined = origins.map((origin) => ({ ...origin, isSmall: origin.isSmall && origin.domain === 'integers' }));
    if (!this.pays(joined, [left, right])) return condition;
    return { ...condition, args: keys.map((key, i) => this.numberOf(key, origins[i]!)) };
  }

  /** A number is NULL when its key is, so that a key which is only counted need not be read at all. */
  private countingNumbers(plan: Aggregate): Aggregate {
    const counted = (arg: Expr): Expr => {
      const number = arg.kind === 'column' && this.numbers.get(arg.id)?.column;
      return number && outputIdsOf(plan.input).has(number.id) ? { ...number, nullable: arg.nullable } : arg;
    };
    const accumulations = plan.accumulations.map((each) =>
      each.accumulator === 'count' ? { ...each, args: each.args.map(counted) } : each,
    );
    return { ...plan, accumulations };
  }

  private pays(origins: readonly Origin[], inputs: readonly Plan[]): boolean {
    if (origins.every(({ isSmall }) => isSmall)) return false;
    const used = Math.max(...inputs.map((input) => rowsOf(input, this.statement)));
    return used >= LEAST_ROWS && origins.every(({ rows }) => rows <= used * MOST_ROWS_FOR_EACH_USED);
  }

  private numberOf(key: Column, { position, domain, bytes }: Origin): Column {
    const { statement, numbers } = this;
    if (!numbers.has(key.id)) {
      const statistics = statement.statisticsOf(key.id);
      const range = { min: 0, max: statistics.distinct };
      numbers.set(key.id, { column: statement.newColumn(INT, true, { ...statistics, range }), position, domain });
      this.bytes += bytes;
    }
    return { ...numbers.get(key.id)!.column, nullable: key.nullable };
  }

  /** A number cannot pass a step that breaks ties by all its columns, unless that step is partitioned by it. */
  private originOf(key: Column, plan: Plan): Origin | undefined {
    const isAmong = (keys: readonly Column[]): boolean => keys.some((own) => identityOf(own) === identityOf(key));
    if (!outputIdsOf(plan).has(key.id)) return undefined;
    switch (plan.kind) {
      case 'scan':
        return this.originIn(key, plan);
      case 'filter':
      case 'compute':
        return this.originOf(key, plan.input);
      case 'join':
        return this.originOf(key, plan.left) ?? this.originOf(key, plan.right);
      case 'aggregate':
        return isAmong(plan.keys) ? this.originOf(key, plan.input) : undefined;
      case 'window':
        return isAmong(plan.partition) ? this.originOf(key, plan.input) : undefined;
      default:
        return undefined;
    }
  }

  private originIn(key: Column, scan: Scan): Origin | undefined {
    const { type } = key;
    const position = scan.columns.findIndex((column) => column && identityOf(column) === identityOf(key));
    if (position < 0 || type.kind === 'double') return undefined;
    const table = this.statement.version.tables[scan.table]!;
    const { rows, columns, clustering } = factsOf(table);
    const { range, nulls } = columns[position]!;
    const size = range ? magnitude(range) : 0;
    if (size >= EXACT_PAIRS) return undefined;
    const isString = type.kind === 'string';
    const keyBytes = BYTES_PER_KEY + (isString ? Math.min(type.length, LIKELY_KEY_BYTES) : 0);
    return {
      column: key,
      position,
      domain: isString ? collationOf(type).name : 'integers',
      rows: rows - nulls,
      bytes: rows * BYTES_PER_ROW + this.statement.statisticsOf(key.id).distinct * keyBytes,
      isSmall: isString ? table.summaries[position]!.dictionary !== undefined : size < 2 ** 31 - 1,
      isClustered: position === clustering?.position,
    };
  }
}
