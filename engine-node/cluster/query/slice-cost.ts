/** What a slice takes of one worker, in nanoseconds. The constants are fitted to TPC-H at scale 10. */
import { type ColumnId, columnsOf, type Expr } from '../../../sql/expression.js';
import type { Version } from '../../../store/version.js';
import { mapExpressions, type PhysicalPlan, type Slice, type SliceId, type Step } from '../../plan/physical.js';
import { factsOf } from '../../table-facts.js';
import { sumOf } from '../sum.js';

export interface SliceCost {
  readonly work: number;
  /** To index its rows, if it is a join table. */
  readonly build: number;
  /** To move all of its rows to another node, at both ends together. */
  readonly send: number;
}

/** For each row of the source. They are low, since most rows of a scan never reach its steps. */
const STEP_NS: Record<Step['kind'], number> = {
  filter: 1,
  compute: 0.5,
  limit: 0,
  probe: 1,
  aggregate: 0.7,
  sort: 1,
  window: 40,
};
const READ_NS = { table: 1, received: 10 };
/** For each row of the source, and each expression that reads the bytes of a string. */
const STRING_NS = 20;
/** And for each key of a join or a group that is held by reference. */
const REFERRED_KEY_NS = 60;
const ROW_NS = { write: 20, build: 12 };
const SEND_NS = { number: 5, string: 250 };

/** The slices whose rows are this one's source. */
export function inputsOf({ source }: Slice): readonly SliceId[] {
  if (source.kind === 'receive') return [source.slice];
  return source.kind === 'append' ? source.slices : [];
}

export function sliceCosts({ slices }: PhysicalPlan, version: Version): SliceCost[] {
  const coded = new Set(slices.flatMap((slice) => dictionaryColumns(slice, version)));
  const isText = (expr: Expr): boolean => expr.kind === 'column' && expr.type.kind === 'string' && !coded.has(expr.id);
  const keysNs = (keys: readonly Expr[]): number => sumOf(keys, (key) => (isText(key) ? REFERRED_KEY_NS : 0));
  const stepNs = (step: Step): number => {
    const ns = STEP_NS[step.kind];
    if (step.kind === 'aggregate') return ns * (step.keys.length + step.accumulations.length) + keysNs(step.keys);
    if (step.kind !== 'probe') return ns;
    return step.keys.length === 0 ? ns * slices[step.slice]!.rows : ns + keysNs(step.keys.map(({ expr }) => expr));
  };
  const stringNs = (slice: Slice): number => {
    let total = 0;
    mapExpressions(slice, (expr) => {
      if (expr.kind === 'call' && columnsOf(expr).some(isText)) total += STRING_NS;
      return expr;
    });
    return total;
  };
  return slices.map((slice) => {
    const { source, steps, rows, output, exchange } = slice;
    const [read, readNs] =
      source.kind === 'table-scan'
        ? [factsOf(version.tables[source.table]!).rows, READ_NS.table]
        : [sumOf(inputsOf(slice), (input) => slices[input]!.rows), READ_NS.received];
    return {
      work: read * (readNs + stringNs(slice) + sumOf(steps, stepNs)) + (output.length > 0 ? rows * ROW_NS.write : 0),
      build: exchange.kind === 'join-table' ? rows * ROW_NS.build : 0,
      send: rows * sumOf(output, (column) => SEND_NS[isText(column) ? 'string' : 'number']),
    };
  });
}

/** Of the whole plan on one worker. */
export function costAlone(plan: PhysicalPlan, version: Version): number {
  return sumOf(sliceCosts(plan, version), ({ work, build }) => work + build);
}

/** What the plain plan, which nodes share, spends on the keys that this one has numbers for. */
export function costWithoutNumbers({ slices }: PhysicalPlan, { tables }: Version): number {
  const scans = slices.flatMap(({ source }) => (source.kind === 'table-scan' ? [source] : []));
  return sumOf(scans, ({ table, numbers }) => factsOf(tables[table]!).rows * numbers.length * REFERRED_KEY_NS);
}

function dictionaryColumns({ source }: Slice, { tables }: Version): ColumnId[] {
  if (source.kind !== 'table-scan') return [];
  const { summaries } = tables[source.table]!;
  return source.columns.flatMap(({ column, position }) => (summaries[position]!.dictionary ? [column] : []));
}
