import { decline } from '../../sql/errors.js';
import type { Column, ColumnId, Expr } from '../../sql/expression.js';
import type { Context } from '../../sql/functions/operation.js';
import type { Hint } from '../../sql/hints/parse.js';
import type { StatementHints } from '../../sql/hints/statement-hints.js';
import type { SqlType } from '../../sql/types.js';
import type { Version, ViewDefinition } from '../../store/version.js';
import { type ColumnStatistics, statisticsOfExpression } from './estimate/statistics.js';
import type { Definition, Plan, Reuse, Subplan } from './logical.js';
import type { OddDateRule } from './odd-dates.js';

/** Each use of a table or common table expression takes new ids, so this bounds the size of a plan. */
const MOST_COLUMNS = 20_000;

/** What a derived table's column was before that table stored it. See `pushed-conditions.ts`. */
export type Origin = Column | 'spelled otherwise' | 'unknown';

/** What the steps of planning one statement share: its column ids, what is known of each, and its subplans. */
export class Statement {
  /** A subplan reads only earlier ones. */
  readonly subplans: Subplan[] = [];
  readonly views = new Set<ViewDefinition>();
  readonly openViews = new Set<ViewDefinition>();
  /** The columns of tables, as opposed to computed ones. */
  readonly storedColumns = new Set<ColumnId>();
  /** Those of them that are part of one of the source's indexes. */
  readonly indexedColumns = new Set<ColumnId>();
  /** By what the source sees of an expression, the identities of those that look so. See `lookalikes.ts`. */
  readonly lookalikes = new Map<string, Set<string>>();
  /** See `check-prefix-lookups.ts`. */
  readonly indexedPrefixes = new Map<ColumnId, readonly number[]>();
  /** See `propagated-constants.ts`. */
  readonly pinnedInOtherForm = new Set<ColumnId>();
  readonly filteredAsJson = new Set<ColumnId>();
  /** See `indexed-expressions.ts`. */
  readonly replacedExpressions = new Set<string>();
  /** See `padded-values.ts`. */
  readonly filledColumns = new Map<ColumnId, Expr>();
  readonly origins = new Map<ColumnId, Origin>();
  /** Those that a view or derived table hands on without storing them. */
  readonly mergedColumns = new Set<ColumnId>();
  /** Those that an outer join may have made NULL. */
  readonly paddedColumns = new Set<ColumnId>();
  /** How many SELECTs have been bound, those of views and subqueries included. */
  queryBlocks = 0;
  oddDateRule: OddDateRule | undefined;
  serialBecause: string | undefined;
  /** Whether its exchanges may cross the network. */
  acrossNodes = false;
  private readonly statistics: ColumnStatistics[] = [];

  constructor(
    readonly version: Version,
    /** Differs while a view is being bound. */
    public context: Context,
    readonly hints: StatementHints,
  ) {}

  ruleOutParallelism(hint: Hint): void {
    this.hints.reject(hint, 'asks for distributions that conflict, so there is no parallel plan');
    this.serialBecause ??= `the distributions in ${hint.text} conflict`;
  }

  newColumn(type: SqlType, nullable: boolean, statistics: ColumnStatistics = { distinct: Infinity }): Column {
    if (this.statistics.length >= MOST_COLUMNS) decline(`the statement involves more than ${MOST_COLUMNS} columns`);
    return { kind: 'column', id: this.statistics.push(statistics) - 1, type, nullable };
  }

  originOf(expr: Expr): Origin | undefined {
    return expr.kind === 'column' ? this.origins.get(expr.id) : undefined;
  }

  statisticsOf(column: ColumnId): ColumnStatistics {
    return this.statistics[column]!;
  }

  /** Makes each expression a column of the plan, adding those that `isColumn` does not accept as they are. */
  name(input: Plan, exprs: readonly Expr[], isColumn: (column: Column) => boolean = () => true): Subplan {
    const definitions: Definition[] = [];
    const columns = exprs.map((expr) => {
      if (expr.kind === 'column' && isColumn(expr)) return expr;
      const column = this.newColumn(expr.type, expr.nullable, statisticsOfExpression(expr, this));
      definitions.push({ column, expr });
      return column;
    });
    return { plan: definitions.length > 0 ? { kind: 'compute', input, definitions } : input, columns };
  }

  /** Computes a plan once for several readers. The first gets the plan's own columns, and later ones get new ids. */
  share(subplan: Subplan): () => Reuse {
    const index = this.subplans.push(subplan) - 1;
    let readers = 0;
    return () => {
      const renamed = ({ id, type, nullable }: Column): Column => this.newColumn(type, nullable, this.statisticsOf(id));
      return {
        kind: 'reuse',
        subplan: index,
        columns: readers++ === 0 ? subplan.columns : subplan.columns.map(renamed),
      };
    };
  }
}
