/** Estimates a plan's time under a placement, in nanoseconds of one worker. It assumes two nodes: more only help. */
import type { ColumnId } from '../../../sql/expression.js';
import type { Version } from '../../../store/version.js';
import { type PhysicalPlan, prerequisitesOf, type Slice, type SliceId, type Step } from '../../plan/physical.js';
import { factsOf } from '../../table-facts.js';
import { sumOf } from '../sum.js';

export type Placement =
  | 'leader'
  /** Its splits are handed out to the nodes. */
  | 'shared'
  /** Each node that needs this join table makes it from the store. */
  | 'everywhere';

/** For each row of the source. They are low, since most rows of a scan never reach its steps. */
const STEP_NS: Record<Step['kind'], number> = {
  filter: 1,
  compute: 0.5,
  limit: 0,
  probe: 2,
  aggregate: 1,
  sort: 5,
  window: 40,
};
const READ_NS = { table: 1.5, received: 10 };
const WRITE_NS = 5;
const SEND_NS = { number: 10, string: 250 };
/** The round trips of handing out a slice. */
const SHARE_NS = 4e6;

/** The slices whose rows are this one's source. */
export function inputsOf({ source }: Slice): readonly SliceId[] {
  if (source.kind === 'receive') return [source.slice];
  return source.kind === 'append' ? source.slices : [];
}

export class PlacementCost {
  private readonly slices: readonly {
    work: number;
    send: number;
    before: readonly SliceId[];
    inputs: readonly SliceId[];
  }[];

  constructor(
    private readonly plan: PhysicalPlan,
    private readonly version: Version,
  ) {
    const coded = new Set(plan.slices.flatMap((slice) => this.dictionaryColumns(slice)));
    this.slices = plan.slices.map((slice) => ({
      work: this.workOf(slice),
      send:
        slice.rows *
        sumOf(slice.output, ({ id, type }) => SEND_NS[type.kind === 'string' && !coded.has(id) ? 'string' : 'number']),
      before: prerequisitesOf(slice),
      inputs: inputsOf(slice),
    }));
  }

  of(placements: ReadonlyMap<SliceId, Placement>): number {
    // The share of each slice's rows that changes nodes.
    const moved = new Map<SliceId, number>();
    const move = (id: SliceId, share: number): void => void moved.set(id, Math.max(share, moved.get(id) ?? 0));
    const bringToAll = (id: SliceId): void => {
      if (placements.get(id) === 'everywhere') this.slices[id]!.before.forEach(bringToAll);
      else move(id, 1);
    };
    let total = 0;
    for (const [id, placement] of placements) {
      const { work, before, inputs } = this.slices[id]!;
      total += placement === 'shared' ? work / 2 + SHARE_NS : work;
      for (const from of before) {
        const isScattered = placements.get(from) === 'shared';
        if (placement !== 'shared') move(from, isScattered ? 0.5 : 0);
        else if (!inputs.includes(from)) bringToAll(from);
        else if (!isScattered || this.plan.slices[from]!.exchange.kind === 'repartition') move(from, 0.5);
      }
    }
    return total + sumOf([...moved], ([id, share]) => share * this.slices[id]!.send);
  }

  private workOf(slice: Slice): number {
    const { slices } = this.plan;
    const { source, steps, rows } = slice;
    const stepNs = (step: Step): number => {
      if (step.kind === 'aggregate') return STEP_NS.aggregate * (step.keys.length + step.accumulations.length);
      return STEP_NS[step.kind] * (step.kind === 'probe' && step.keys.length === 0 ? slices[step.slice]!.rows : 1);
    };
    const [read, readNs] =
      source.kind === 'table-scan'
        ? [factsOf(this.version.tables[source.table]!).rows, READ_NS.table]
        : [sumOf(inputsOf(slice), (input) => slices[input]!.rows), READ_NS.received];
    return read * (readNs + sumOf(steps, stepNs)) + rows * WRITE_NS;
  }

  private dictionaryColumns({ source }: Slice): ColumnId[] {
    if (source.kind !== 'table-scan') return [];
    const { summaries } = this.version.tables[source.table]!;
    return source.columns.flatMap(({ column, position }) => (summaries[position]!.dictionary ? [column] : []));
  }
}
