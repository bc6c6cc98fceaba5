/** Gives a query's table scans their columns of key numbers. See `plan/rewrites/number-keys.ts`. */
import { Slots } from '../../service/slots.js';
import type { ColumnId } from '../../sql/expression.js';
import type { Segment, TableVersion, Version } from '../../store/version.js';
import type { PhysicalPlan, TableScan } from '../plan/physical.js';
import { exactForm, type Format, spanning } from '../runtime/formats.js';
import { NO_NUMBER, type NumberedColumn } from '../runtime/number-column.js';
import type { Execution } from './execution.js';
import type { Numbering } from './numberings.js';
import { formatOfColumn, segmentsToRead } from './table-input.js';

export interface KeyNumbers {
  readonly id: ColumnId;
  readonly format: Format;
  /** One for each segment that the scan reads. */
  readonly segments: readonly NumberedColumn[];
}

export type NumbersOfScans = ReadonlyMap<TableScan, readonly KeyNumbers[]>;

/** One segment is loaded while another is numbered. */
const SEGMENTS_AT_ONCE = 3;

export async function numberKeys(plan: PhysicalPlan, version: Version, execution: Execution): Promise<NumbersOfScans> {
  const numberings = new Map<string, Numbering>();
  const scans = new Map<TableScan, KeyNumbers[]>();
  for (const { source: scan } of plan.slices) {
    if (scan.kind !== 'table-scan') continue;
    const columns: KeyNumbers[] = [];
    for (const { column, position, domain } of scan.numbers) {
      if (!numberings.has(domain))
        numberings.set(domain, await execution.keep(execution.node.numberings.hold(domain)).value);
      const table = version.tables[scan.table]!;
      columns.push({ id: column, ...(await numbersOf(scan, table, position, numberings.get(domain)!, execution)) });
    }
    scans.set(scan, columns);
  }
  return scans;
}

async function numbersOf(
  scan: TableScan,
  table: TableVersion,
  position: number,
  numbering: Numbering,
  execution: Execution,
): Promise<Omit<KeyNumbers, 'id'>> {
  const format = await formatOfColumn(table, position, execution);
  const { array, nullAs, form } = format;
  const dictionary = form.kind === 'code' ? form.dictionary.name : '';
  const turns = new Slots(SEGMENTS_AT_ONCE);
  const numberSegment = async ({ rows, columns }: Segment): Promise<NumberedColumn> => {
    const { object } = columns[position]!;
    const make = async (): Promise<NumberedColumn> => {
      const values = execution.hold(object, { content: 'column', rows, array, nullAs });
      const { address } = await values.value;
      const numbered = await numbering.number({ rows, values: address, format }, execution.loaderOf(rows));
      values.release();
      return numbered;
    };
    await turns.acquire();
    try {
      execution.memory.throwIfStopped();
      const key = `${object} ${rows} ${dictionary} numbered by ${numbering.id}`;
      return await execution.keep(execution.node.cache.holdMade(key, make)).value;
    } finally {
      turns.release();
    }
  };
  const segments = await Promise.all(segmentsToRead(scan, table).map((each) => execution.track(numberSegment(each))));
  const { min, max } = spanning(segments.map(({ range }) => range));
  return {
    segments,
    format: {
      form: min <= max ? exactForm(min, max) : exactForm(0, 0),
      array: 'Int32Array',
      nullAs: nullAs === undefined ? undefined : NO_NUMBER,
    },
  };
}
