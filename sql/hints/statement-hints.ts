import { isSettingName, NODE_LIMITS, type ParallelSettings, withSetting } from '../settings.js';
import { tokenize } from '../syntax/lexer.js';
import type { SyntaxOptions } from '../syntax/options.js';
import { type Hint, type HintComment, parseHintComment } from './parse.js';

/** All the hints of a statement, and what has become of each. */
export class StatementHints {
  /** Those after the first SELECT, which speak for the whole statement. */
  readonly leading: readonly Hint[];
  readonly all: readonly Hint[];
  /** Whether one tells the source to merge a derived table, or not to. */
  readonly steerMerging: boolean;
  private readonly comments = new Map<string, HintComment>();
  private readonly problems = new Set<string>();
  private readonly used = new Set<Hint>();

  constructor(sql: string, options: SyntaxOptions) {
    const tokens = sql.includes('/*+') ? tokenize(sql, options) : [];
    let depth = 0;
    const selects = tokens.flatMap(({ key }, i) => {
      depth += Number(key === '(') - Number(key === ')');
      return key === 'SELECT' ? [{ depth, comment: tokens[i + 1]!.hint }] : [];
    });
    for (const { comment } of selects) if (comment !== null) this.comments.set(comment, parseHintComment(comment));
    // The SELECTs of common table expressions come first, but within parentheses.
    this.leading = this.inComment((selects.find((select) => select.depth === 0) ?? selects[0])?.comment ?? null);
    this.all = [...this.comments.values()].flatMap(({ hints }) => hints);
    this.steerMerging = [...this.comments.keys()].some((comment) => /\b(NO_)?MERGE\b/i.test(comment));
    for (const { problems } of this.comments.values()) for (const problem of problems) this.problems.add(problem);
  }

  inComment(comment: string | null): readonly Hint[] {
    return this.comments.get(comment ?? '')?.hints ?? [];
  }

  use(hint: Hint): void {
    this.used.add(hint);
  }

  reject(hint: Hint, why: string): void {
    this.use(hint);
    this.problems.add(`The hint ${hint.text} ${why}`);
  }

  /** To be asked once the statement has been planned. */
  warnings(): string[] {
    const idle = this.all.filter((hint) => !this.used.has(hint));
    return [...this.problems, ...idle.map(({ text }) => `The hint ${text} applies to nothing here, and is ignored`)];
  }

  /** As in MySQL, the first of two hints that disagree wins. */
  applyTo(given: ParallelSettings): Hinted {
    let settings = given;
    let foreignVariable: string | undefined;
    let timeoutMs: number | undefined;
    const assigned = new Set<string>();
    const assign = (hint: Hint, name: string, value: string): void => {
      // Whether a PARALLEL hint names a table or block that exists is for the binder to find.
      if (hint.name !== 'PARALLEL') this.use(hint);
      if (assigned.has(name)) return this.reject(hint, 'conflicts with an earlier one, and is ignored');
      assigned.add(name);
      if (name === 'max_execution_time') timeoutMs = Number(value) || undefined;
      else if (!isSettingName(name)) foreignVariable = name;
      else {
        const changed = NODE_LIMITS.includes(name) ? undefined : withSetting(settings, name, value);
        if (changed) settings = changed;
        else this.reject(hint, 'cannot set that value, and is ignored');
      }
    };
    for (const hint of this.leading) {
      if (hint.name === 'SET_VAR') assign(hint, hint.names[0]!, hint.names[1]!);
      else if (hint.name === 'MAX_EXECUTION_TIME') assign(hint, 'max_execution_time', String(hint.number));
      else if (hint.name === 'NO_PARALLEL' && !hint.block && hint.names.length === 0)
        assign(hint, 'max_parallel_degree', '0');
    }
    const forcing = this.all.filter(({ name }) => name === 'PARALLEL');
    for (const hint of forcing) {
      const agrees = assigned.has('max_parallel_degree') && hint.number === settings.max_parallel_degree;
      if (hint.number !== undefined && !agrees) assign(hint, 'max_parallel_degree', String(hint.number));
    }
    if (forcing.length > 0) settings = { ...settings, force_parallel_mode: true };
    return { settings, foreignVariable, timeoutMs };
  }
}

export interface Hinted {
  readonly settings: ParallelSettings;
  /** From MySQL's `MAX_EXECUTION_TIME(n)`. */
  readonly timeoutMs?: number;
  /** A variable of the source's that a hint sets. */
  readonly foreignVariable?: string;
}
