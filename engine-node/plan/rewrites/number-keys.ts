import { type Column, type ColumnId, type Expr, isCall } from '../../../sql/expression.js';
import { INT } from '../../../sql/types.js';
import { rowsOf } from '../estimate/rows.js';
import {
  type Aggregate,
  carry,
  type Join,
  mapInputs,
  outputIdsOf,
  type Plan,
  type Reuse,
  type Scan,
  type Union,
} from '../logical.js';
import type { Statement } from '../statement.js';
import { domainOf, type Origin, originsOf } from './key-origins.js';

const LEAST_ROWS = 2 ** 14;
/** A whole column is numbered, however few of its rows a query keeps. */
const MOST_ROWS_FOR_EACH_USED = 8;

/**
 * Groups, partitions and joins by small dense numbers in place of strings and large integers. Those are held by
 * reference, so each comparison misses the processor's cache, while numbers address tables directly and filter scans.
 * A node numbers the keys in the order that it meets them, so numbers must not be sorted by, nor leave the node.
 */
export class KeyNumberer {
  /** An estimate of what the numbers will take. */
  bytes = 0;
  /** By the id of their key. */
  private readonly numbers = new Map<ColumnId, Column>();

  constructor(private readonly statement: Statement) {}

  /** Readers come before what they read, so that all that is wanted of a plan is known by its turn. */
  rewriteStatement(root: Plan): Plan {
    const { subplans } = this.statement;
    const rewritten = this.rewrite(root);
    for (let i = subplans.length - 1; i >= 0; i--)
      subplans[i] = { ...subplans[i]!, plan: this.rewrite(subplans[i]!.plan) };
    return rewritten;
  }

  private rewrite(original: Plan): Plan {
    const plan = mapInputs(this.numberOwnKeys(original), (input) => this.rewrite(input));
    return plan.kind === 'aggregate' ? this.countingNumbers(plan) : plan;
  }

  private numberOwnKeys(plan: Plan): Plan {
    switch (plan.kind) {
      case 'scan':
        return this.numberScan(plan);
      case 'reuse':
        return this.numberReuse(plan);
      case 'union':
        return this.numberUnion(plan);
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

  private numberScan(plan: Scan): Scan {
    const numbers = plan.columns.flatMap((key, position) => {
      const column = key && this.numbers.get(key.id);
      if (!column) return [];
      this.bytes += originsOf(key, plan, this.statement)![0]!.bytes;
      return [{ column, position, domain: domainOf(key) }];
    });
    return { ...plan, numbers };
  }

  /** A subplan's columns grow by what each reader wants, so this one needs names for those of others too. */
  private numberReuse(plan: Reuse): Reuse {
    const { statement } = this;
    const subplan = statement.subplans[plan.subplan]!;
    const wanted = this.wantedOf(plan.columns, plan);
    const others = subplan.columns.slice(plan.columns.length).map(() => statement.newColumn(INT, true));
    const columns = [...subplan.columns, ...wanted.map((i) => this.numberOf(subplan.columns[i]!))];
    statement.subplans[plan.subplan] = { ...subplan, columns };
    return { ...plan, columns: [...plan.columns, ...others, ...wanted.map((i) => this.numberOf(plan.columns[i]!))] };
  }

  private numberUnion(plan: Union): Union {
    const wanted = this.wantedOf(plan.columns, plan);
    const extended = (columns: readonly Column[]): Column[] => [
      ...columns,
      ...wanted.map((i) => this.numberOf(columns[i]!)),
    ];
    const inputs = plan.inputs.map((input) => ({ ...input, columns: extended(input.columns) }));
    return { ...plan, inputs, columns: extended(plan.columns) };
  }

  private wantedOf(columns: readonly Column[], plan: Plan): number[] {
    return columns.flatMap((key, i) => (this.numbers.has(key.id) && originsOf(key, plan, this.statement) ? [i] : []));
  }

  private groupKey(key: Column, input: Plan): Column {
    const origins = originsOf(key, input, this.statement);
    if (!origins) return key;
    const isPlain = origins.every(({ isSmall, isClustered }) => isSmall || isClustered);
    return this.numbers.has(key.id) || (!isPlain && this.pays(origins, [input])) ? this.numberOf(key) : key;
  }

  private joinCondition(condition: Expr, { left, right }: Join): Expr {
    if (!isCall(condition, '=') && !isCall(condition, '<=>')) return condition;
    const [a, b] = condition.args;
    if (a?.kind !== 'column' || b?.kind !== 'column' || domainOf(a) !== domainOf(b)) return condition;
    const [ofA, ofB] = [a, b].map(
      (key) => originsOf(key, left, this.statement) ?? originsOf(key, right, this.statement),
    );
    if (!ofA || !ofB) return condition;
    const origins = [...ofA, ...ofB];
    // Codes of two dictionaries compare no better than strings do.
    const isPlain = a.type.kind !== 'string' && origins.every(({ isSmall }) => isSmall);
    return !isPlain && this.pays(origins, [left, right])
      ? { ...condition, args: [this.numberOf(a), this.numberOf(b)] }
      : condition;
  }

  /** A number is NULL when its key is, so that a key which is only counted need not be read at all. */
  private countingNumbers(plan: Aggregate): Aggregate {
    const counted = (arg: Expr): Expr => {
      const number = arg.kind === 'column' && this.numbers.get(arg.id);
      return number && outputIdsOf(plan.input).has(number.id) ? { ...number, nullable: arg.nullable } : arg;
    };
    const accumulations = plan.accumulations.map((each) =>
      each.accumulator === 'count' ? { ...each, args: each.args.map(counted) } : each,
    );
    return { ...plan, accumulations };
  }

  private pays(origins: readonly Origin[], inputs: readonly Plan[]): boolean {
    const used = Math.max(...inputs.map((input) => rowsOf(input, this.statement)));
    return used >= LEAST_ROWS && origins.every(({ rows }) => rows <= used * MOST_ROWS_FOR_EACH_USED);
  }

  private numberOf(key: Column): Column {
    const { statement, numbers } = this;
    if (!numbers.has(key.id)) {
      const statistics = statement.statisticsOf(key.id);
      numbers.set(
        key.id,
        statement.newColumn(INT, true, { ...statistics, range: { min: 0, max: statistics.distinct } }),
      );
    }
    return { ...numbers.get(key.id)!, nullable: key.nullable };
  }
}
