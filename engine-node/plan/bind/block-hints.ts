import type { Hint } from '../../../sql/hints/parse.js';
import type { GroupStrategy, JoinStrategy } from '../logical.js';
import type { Statement } from '../statement.js';
import { sameColumnName, sameTableName } from './scope.js';

const GROUP_STRATEGIES: Record<string, GroupStrategy> = {
  PQ_SERIAL: 'serial',
  PQ_ONEPHASE: 'one-phase',
  PQ_TWOPHASE_GATHER: 'two-phase-gather',
  PQ_TWOPHASE_HASH: 'two-phase-shuffle',
};

/** By what is done with the rows so far, and with those of the table that is joined to them. */
const JOIN_STRATEGIES: Record<string, JoinStrategy | undefined> = {
  'PQ_NONE PQ_NONE': 'shared',
  'PQ_NONE PQ_BROADCAST': 'broadcast',
  'PQ_BROADCAST PQ_NONE': 'broadcast-left',
  'PQ_HASH PQ_HASH': 'hash',
  'PQ_GATHER PQ_GATHER': 'gather',
};

/** The hints for one query block. Asking for one marks it as used. */
export class BlockHints {
  /** Whether the block, or one around it, must not run in parallel. */
  readonly serial: boolean;
  private readonly hints: readonly Hint[];

  constructor(
    comment: string | null,
    private readonly statement: Statement,
    enclosing?: BlockHints,
  ) {
    const own = statement.hints.inComment(comment).filter(({ block }) => block === undefined);
    const name = this.first(own.filter((hint) => hint.name === 'QB_NAME'))?.names[0]!.toLowerCase();
    this.hints = [...own, ...statement.hints.all.filter(({ block }) => name !== undefined && block === name)];
    const whole = this.first(this.named('PARALLEL', 'NO_PARALLEL').filter(({ names }) => names.length === 0));
    this.serial = whole ? whole.name === 'NO_PARALLEL' : (enclosing?.serial ?? false);
  }

  /** How a table is to be scanned. One that `drives` is to be streamed through its joins, not built into them. */
  scanOf(alias: string): { serial: boolean; drives: boolean } {
    const hint = this.first(this.about(alias, 'PARALLEL', 'NO_PARALLEL'));
    return { serial: hint ? hint.name === 'NO_PARALLEL' : this.serial, drives: hint?.name === 'PARALLEL' };
  }

  isGathered(alias: string): boolean {
    return this.loneDistribution(alias, 'PQ_GATHER') !== undefined;
  }

  /** For a join of what is so far, which may be just the table `left`, with the table `right`. */
  joinStrategy(left: string | undefined, right: string | undefined): JoinStrategy | undefined {
    const [before, own] = [left, right].map((alias) => (alias === undefined ? undefined : this.distribution(alias)));
    const wishes =
      own?.strategies.length === 2
        ? own.strategies
        : [before?.strategies.length === 1 ? before.strategies[0] : undefined, own?.strategies[0]];
    const given = wishes.filter((wish) => wish !== undefined);
    if (given.length === 0 || (given.length === 1 && given[0] === 'PQ_GATHER')) return undefined;
    const involved = own?.strategies.length === 2 ? [own] : [before, own].filter((hint) => hint !== undefined);
    for (const hint of involved) this.statement.hints.use(hint);
    const key = wishes.map((wish) => wish ?? (given[0] === 'PQ_HASH' ? 'PQ_HASH' : 'PQ_NONE')).join(' ');
    const strategy = JOIN_STRATEGIES[key];
    if (!strategy) for (const hint of involved) this.statement.ruleOutParallelism(hint);
    return strategy;
  }

  /** `onlyTable` is the block's table, if it has just one. Distributing that by hash means by the group keys. */
  groupStrategy(name: 'PQ_GROUPBY' | 'PQ_DISTINCT', onlyTable?: string): GroupStrategy | undefined {
    const hint = this.first(this.named(name));
    if (hint) return GROUP_STRATEGIES[hint.strategies[0]!];
    if (this.serial) return 'serial';
    return onlyTable !== undefined && this.loneDistribution(onlyTable, 'PQ_HASH') ? 'one-phase' : undefined;
  }

  isWindowSerial(window: string | null): boolean {
    const hints = this.named('PQ_WINDOW');
    const named = this.first(
      hints.filter(({ names: [name] }) => name !== undefined && sameColumnName(name, window ?? '')),
    );
    const hint = named ?? this.first(hints.filter(({ names }) => names.length === 0));
    return hint ? hint.strategies[0] === 'PQ_SERIAL' : this.serial;
  }

  isSortSerial(): boolean {
    return this.first(this.named('PQ_ORDERBY'))?.strategies[0] === 'PQ_SERIAL' || this.serial;
  }

  subqueryPolicy(): 'pushdown' | 'shared' | undefined {
    const hint = this.first(this.named('PQ_PUSHDOWN', 'NO_PQ_PUSHDOWN'));
    return hint && (hint.name === 'PQ_PUSHDOWN' ? 'pushdown' : 'shared');
  }

  private distribution(alias: string): Hint | undefined {
    const [hint, ...others] = this.about(alias, 'PQ_DISTRIBUTE');
    for (const other of others) {
      if (other.strategies.join() === hint!.strategies.join()) this.statement.hints.use(other);
      else this.statement.ruleOutParallelism(other);
    }
    if (hint?.strategies.join() === 'PQ_NONE') this.statement.hints.use(hint);
    return hint;
  }

  private loneDistribution(alias: string, strategy: string): Hint | undefined {
    const hint = this.distribution(alias);
    return hint?.strategies.join() === strategy ? this.first([hint]) : undefined;
  }

  private named(...names: string[]): Hint[] {
    return this.hints.filter(({ name }) => names.includes(name));
  }

  private about(alias: string, ...names: string[]): Hint[] {
    return this.named(...names).filter((hint) =>
      hint.names.some((table) => sameTableName(table, alias, this.statement)),
    );
  }

  private first([hint, ...others]: readonly Hint[]): Hint | undefined {
    const { hints } = this.statement;
    if (hint) hints.use(hint);
    for (const other of others) {
      if (other.name === hint!.name && other.name !== 'QB_NAME' && other.strategies.join() === hint!.strategies.join())
        hints.use(other);
      else hints.reject(other, `conflicts with ${hint!.text}, and is ignored`);
    }
    return hint;
  }
}
