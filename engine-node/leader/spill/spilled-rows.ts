import { MyriadError } from '../../../sql/errors.js';
import type { Batch } from '../../runtime/batches.js';
import { commonForm, exchangeFormat, type Format } from '../../runtime/formats.js';
import type { Run } from '../../runtime/write-run.js';
import type { Execution } from '../execution.js';
import { RowOrder } from './row-order.js';

const rowsIn = ({ bounds }: Run): number => bounds.at(-1)! - bounds[0]!;

/** Each pass is compiled for its own rows, so their ranges of values differ. */
function commonFormat(formats: readonly Format[]): Format {
  const forms = formats.map(({ form }) => form);
  const dictionaries = new Set(forms.map((form) => (form.kind === 'code' ? form.dictionary.name : form.kind)));
  if (dictionaries.size > 1) throw new MyriadError('internal', 'two passes wrote a column in different forms');
  const isNullable = formats.some(({ nullAs }) => nullAs !== undefined);
  return exchangeFormat(forms[0]!.kind === 'code' ? forms[0]! : commonForm(forms), isNullable);
}

/** Rows in spill files, any range of which can be read back. */
export class SpilledRows {
  readonly runs: readonly Run[];
  readonly formats: readonly Format[];
  readonly order: RowOrder;

  /** Without `formats` there must be a run, if only an empty one. */
  constructor(runs: readonly Run[], formats?: readonly Format[]) {
    const filled = runs.filter((run) => rowsIn(run) > 0);
    this.runs = filled.length > 0 ? filled : runs.slice(0, 1);
    this.formats =
      formats ?? runs[0]!.columns.map((_, i) => commonFormat(this.runs.map(({ columns }) => columns[i]!.format)));
    this.order = new RowOrder(this.runs.map(({ bounds }) => bounds));
  }

  get rows(): number {
    return this.order.rows;
  }

  get bytes(): number {
    const bytesOfRun = (run: Run): number =>
      rowsIn(run) * run.columns.reduce((sum, { bytesPerRow }) => sum + bytesPerRow, 0);
    return this.runs.reduce((sum, run) => sum + bytesOfRun(run), 0);
  }

  /** The result is run by run, and has no partitions. */
  between(from: number, to: number): SpilledRows {
    const runs = this.order
      .piecesBetween(from, Math.min(to, this.rows))
      .map(([run, first, end]) => ({ columns: this.runs[run]!.columns, bounds: Int32Array.of(first, end) }));
    return new SpilledRows(runs, this.formats);
  }

  /** Only the columns at these positions. */
  select(positions: readonly number[]): SpilledRows {
    const pick = <T>(all: readonly T[]): T[] => positions.map((position) => all[position]!);
    const runs = this.runs.map(({ columns, bounds }) => ({ columns: pick(columns), bounds }));
    return new SpilledRows(runs, pick(this.formats));
  }

  /** Reads the runs end to end. */
  async load(execution: Execution): Promise<Batch> {
    const { rows } = this;
    const reading = this.formats.map((format, i) => {
      const stretches = this.runs.map(({ columns, bounds }) => ({
        column: columns[i]!,
        from: bounds[0]!,
        to: bounds.at(-1)!,
      }));
      const [runner] = execution.runnersFor(rows, 1);
      return execution.track(runner!.readColumn({ query: execution.memory.handle, format, stretches }));
    });
    return { rows, columns: await Promise.all(reading) };
  }
}
