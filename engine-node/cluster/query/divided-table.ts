import type { Range } from '../../../sql/values/exact.js';
import type { JoinTable } from '../../compile/probe.js';
import type { Execution } from '../../leader/execution.js';
import { buildJoinTables } from '../../leader/join-table.js';
import { measuredFormats } from '../../leader/open-source.js';
import type { JoinTableExchange } from '../../plan/physical.js';
import type { Chunk } from '../../runtime/chunk-writer.js';
import { sumOf } from '../sum.js';
import type { Division } from './division.js';
import { chunksOf, type Exchange, type Scattered } from './exchange.js';
import type { ChunkPlace, MarkSpan } from './protocol.js';
import type { SharedSource } from './shared-source.js';

/** The rows of some partitions agree in the top bits that the usual multiplier gives, and would crowd a few slots. */
const RESHUFFLING_MULTIPLIER = 0x2c1b3c6d;

export interface TableSetting {
  readonly division: Division;
  readonly exchange: JoinTableExchange;
  /** The keys that the probing scan would like a set of. */
  readonly filtering: ReadonlySet<number>;
  readonly rows: Scattered;
  readonly probing: SharedSource;
}

/** A join table that no node indexes whole. For each claim of the probing slice, a node builds the part that can match. */
export class DividedTable {
  private readonly wholeRows: number;
  /** Those for key ranges, oldest first. */
  private readonly parts: { readonly places: readonly ChunkPlace[]; readonly table: JoinTable }[] = [];

  constructor(
    private readonly setting: TableSetting,
    private readonly exchange: Exchange,
    private readonly execution: Execution,
  ) {
    this.wholeRows = rowsIn(setting.rows.chunks);
  }

  partFor(splits: readonly number[]): Promise<JoinTable> {
    const { division, rows, probing } = this.setting;
    if (division.by === 'partition') return this.ofPartitions(splits);
    const key = rows.columns.findIndex(({ id }) => id === division.built);
    return this.ofRanges(key, probing.keyRanges!(splits));
  }

  /** The marks in this node's parts, by the rows of the whole table. */
  marks(): MarkSpan[] {
    const whole = firstRowsOf(this.setting.rows.chunks);
    return this.parts.flatMap(({ places, table }) =>
      [...firstRowsOf(places)].map(([place, row]) => ({
        firstRow: whole.get(place)!,
        marks: this.execution.memory.pool.view('Uint8Array', table.marks! + row, place.rows),
      })),
    );
  }

  /** The two sides may have been cut into different numbers of partitions, each by the top bits of the same hash. */
  private async ofPartitions(splits: readonly number[]): Promise<JoinTable> {
    const { rows, probing } = this.setting;
    const [partitions, ratio] = [2 ** rows.partitionBits!, 2 ** rows.partitionBits! / probing.warm().length];
    const wanted = Array.from({ length: partitions }, (_, partition) => partition).filter((partition) =>
      splits.some((split) => partition < (split + 1) * ratio && partition + 1 > split * ratio),
    );
    const chunks = await this.exchange.fetchOnly(rows, wanted);
    const unordered = chunks.map((chunk) => ({ ...chunk, partitionEnds: undefined }));
    const table = await this.build(rows, unordered, RESHUFFLING_MULTIPLIER);
    for (const { allocation } of chunks) this.execution.memory.free(...allocation);
    return table;
  }

  private async ofRanges(key: number, ranges: readonly Range[]): Promise<JoinTable> {
    const { rows } = this.setting;
    const measure = rows.formats[key]!.array === 'Int32Array' ? rows.measured.indexOf(key) : -1;
    const mayMatch = ({ ranges: { [measure]: held } }: ChunkPlace): boolean =>
      !held || ranges.some(({ min, max }) => held.min <= max && held.max >= min);
    const needed = rows.chunks.filter(mayMatch);
    const known = this.parts.find(({ places }) => needed.every((place) => places.includes(place)));
    if (known) return known.table;
    // Where the parts overlap much, they would add up to many times the whole.
    const builtRows = sumOf(this.parts, ({ table }) => table.rows);
    const places = builtRows + rowsIn(needed) > this.wholeRows ? rows.chunks : needed;
    // Narrower ranges of keys let a part be addressed directly where the whole could not be.
    const part = { ...rows, formats: measuredFormats(rows, places), chunks: places };
    const chunks = await this.exchange.fetchAll(part);
    const table = await this.build(part, chunks);
    this.parts.push({ places, table });
    for (const chunk of chunks)
      if (!this.exchange.holds(rows.slice, chunk)) this.execution.memory.free(...chunk.allocation);
    return table;
  }

  /** The table has the formats and the row count of the whole, which decide the formats that its prober writes. */
  private async build(part: Scattered, chunks: readonly Chunk[], multiplier?: number): Promise<JoinTable> {
    const { exchange, filtering, rows } = this.setting;
    const { copies } = await buildJoinTables(exchange, chunksOf(part, chunks), filtering, this.execution, multiplier);
    const [table] = copies as [JoinTable];
    const columns = table.columns.map((column, i) => ({
      ...column,
      format: { ...column.format, form: rows.formats[i]!.form },
    }));
    return { ...table, columns, wholeRows: this.wholeRows };
  }
}

const rowsIn = (places: readonly ChunkPlace[]): number => sumOf(places, ({ rows }) => rows);

/** In a join table made of these chunks. Its rows are numbered from 1. */
function firstRowsOf(places: readonly ChunkPlace[]): Map<ChunkPlace, number> {
  let next = 1;
  return new Map(places.map((place) => [place, (next += place.rows) - place.rows]));
}
