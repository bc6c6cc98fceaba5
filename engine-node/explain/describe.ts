import type { ColumnId, Expr } from '../../sql/expression.js';
import { spellerFor, LONGEST_SPELLING } from '../../sql/values/spell.js';
import type { Version } from '../../store/version.js';
import type { Accumulation, SortKey } from '../plan/logical.js';
import type { PhysicalPlan, Slice } from '../plan/physical.js';

const INFIX: Record<string, string | undefined> = {
  add: '+',
  subtract: '-',
  multiply: '*',
  quotient: '/',
  remainder: '%',
  like: 'like',
  and: 'and',
  or: 'or',
};
/** Checks and changes of type, which say nothing about what a query means. */
const TRANSPARENT = new Set(['relabel', 'checkInteger', 'declineOutside', 'exactToDouble']);
const LONGEST_DESCRIPTION = 400;

/** Puts a plan's expressions into words. */
export class Describer {
  private readonly meanings = new Map<ColumnId, () => string>();

  constructor({ slices }: PhysicalPlan, version: Version) {
    for (const slice of slices) this.learn(slice, slices, version);
  }

  expression(expr: Expr): string {
    const text = this.spell(expr);
    return text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION)}...` : text;
  }

  list(exprs: readonly Expr[], separator = ', '): string {
    return exprs.map((expr) => this.expression(expr)).join(separator);
  }

  order(keys: readonly SortKey[]): string {
    return keys.map(({ column, descending }) => this.expression(column) + (descending ? ' DESC' : '')).join(', ');
  }

  accumulation({ accumulator, args }: Accumulation): string {
    return accumulator === 'any' ? this.list(args) : `${accumulator}(${this.list(args) || '*'})`;
  }

  column(id: ColumnId): string {
    const meaning = this.meanings.get(id);
    // A column that is merged or carried is defined by itself.
    this.meanings.delete(id);
    const text = meaning?.() ?? `#${id}`;
    if (meaning) this.meanings.set(id, () => text);
    return text;
  }

  private spell(expr: Expr): string {
    if (expr.kind === 'column') return this.column(expr.id);
    if (expr.kind === 'shared') return `(slice ${expr.subquery})`;
    if (expr.kind === 'constant') {
      const { value, type } = expr;
      if (value === null) return 'NULL';
      if (value instanceof Uint8Array) return `'${Buffer.from(value).toString().replaceAll('\n', '\\n')}'`;
      const bytes = Buffer.alloc(LONGEST_SPELLING);
      return bytes.toString('latin1', 0, spellerFor(type)(bytes, 0, value));
    }
    const { name, args } = expr;
    if (TRANSPARENT.has(name)) return this.expression(args[0]!);
    const infix = /^\W/.test(name) ? name : INFIX[name];
    return infix
      ? `(${this.list(name === 'like' ? args.slice(0, 2) : args, ` ${infix} `)})`
      : `${name}(${this.list(args)})`;
  }

  private define(id: ColumnId, meaning: () => string): void {
    if (!this.meanings.has(id)) this.meanings.set(id, meaning);
  }

  private learn({ source, steps }: Slice, slices: readonly Slice[], version: Version): void {
    if (source.kind === 'table-scan') {
      const { columns } = version.tables[source.table]!.schema;
      for (const { column, position } of [...source.columns, ...source.numbers])
        this.meanings.set(column, () => `${source.alias}.${columns[position]!.name}`);
    } else if (source.kind === 'receive') {
      for (const { column, from } of source.columns) if (column !== from) this.define(column, () => this.column(from));
      if (source.marks) this.define(source.marks.column, () => 'matched');
    } else if (source.kind === 'append') {
      for (const [i, id] of source.columns.entries())
        this.define(id, () => this.expression(slices[source.slices[0]!]!.output[i]!));
    }
    for (const step of steps) {
      if (step.kind === 'compute')
        for (const { column, expr } of step.definitions) this.define(column.id, () => this.expression(expr));
      else if (step.kind === 'probe' && step.mark !== undefined) this.define(step.mark, () => 'matched');
      else if (step.kind === 'window')
        for (const call of step.calls) this.define(call.column.id, () => `${call.function.kind}() over window`);
      else if (step.kind === 'aggregate' && step.phase !== 'final') {
        for (const each of step.accumulations)
          if (!each.args.some((arg) => arg.kind === 'column' && arg.id === each.column.id))
            this.define(each.column.id, () => this.accumulation(each));
      }
    }
  }
}
