/** Decides how to index a join's build side, now that its rows and their true ranges are known. */
import type { JoinTable } from '../compile/probe.js';
import type { JoinTableExchange } from '../plan/physical.js';
import { type ArrayKind, bytesOf, exactForm, type Format, integerRange, narrowestFormat } from '../runtime/formats.js';
import type { Address } from '../runtime/memory-pool.js';
import { type Index, type JoinBuild, type KeySet, SLOT_MULTIPLIER } from '../runtime/join-index.js';
import type { QueryMemory } from '../runtime/query-memory.js';
import type { Execution } from './execution.js';
import type { Chunks } from './open-source.js';

/** How many possible keys there may be for each row, or in all. A set takes a bit for each, and direct heads a word. */
const SET = { perRow: 512, always: 2 ** 26, most: 2 ** 29 };
const DIRECT = { perRow: 128, always: 2 ** 18, most: 2 ** 25 };

/** Placed rows may take this many bytes for each byte that they would take side by side, with direct heads. */
const MOST_PLACED_GROWTH = 2;

/** Every share reads all keys, so a small table is built sooner by one. */
const ROWS_PER_SHARE = 2 ** 16;

function fits({ form, array }: Format, rows: number, limit: typeof SET): boolean {
  if (form.kind !== 'exact' || array !== 'Int32Array') return false;
  return form.range.max - form.range.min < Math.min(Math.max(rows * limit.perRow, limit.always), limit.most);
}

function newKeySet({ form }: Format, rows: number, memory: QueryMemory): KeySet {
  const { min, max } = form.kind === 'exact' && rows > 0 ? form.range : { min: 0, max: -1 };
  const words = ((max - min + 1) >> 5) + 1;
  return { bits: memory.allocate(bytesOf('Int32Array', words)), words, min, max };
}

function newIndex(
  keyFormats: readonly Format[],
  byValue: boolean,
  rows: number,
  multiplier: number,
  memory: QueryMemory,
): Index {
  const words = (length: number) => memory.allocate(bytesOf('Int32Array', length));
  if (byValue && fits(keyFormats[0]!, rows, DIRECT)) {
    const keys = newKeySet(keyFormats[0]!, rows, memory);
    return { kind: 'direct', keys, heads: words(keys.words * 32), next: words(rows + 1) };
  }
  const bits = Math.max(10, Math.ceil(Math.log2(2 * rows + 1)));
  return { kind: 'hash', bits, multiplier, heads: words(2 ** bits), next: words(rows + 1) };
}

/** Undefined unless the rows can stand at their keys' places without taking much more room. */
function placedIndex(formats: readonly Format[], key: number, rows: number, memory: QueryMemory): Index | undefined {
  if (rows === 0 || !fits(formats[key]!, rows, DIRECT)) return undefined;
  const arrays = formats.map(narrowestArray);
  const { min, max } = integerRange(formats[key]!.form)!;
  const rowBytes = (kinds: readonly ArrayKind[]): number =>
    kinds.reduce((sum, array, i) => sum + (i === key ? 0 : bytesOf(array, 1)), 0);
  const usualBytes = bytesOf('Int32Array', max - min) + rows * rowBytes(formats.map(({ array }) => array));
  if ((max - min) * rowBytes(arrays) > MOST_PLACED_GROWTH * usualBytes) return undefined;
  return { kind: 'placed', keys: newKeySet(formats[key]!, rows, memory), arrays };
}

function narrowestArray({ form, array, nullAs }: Format): ArrayKind {
  if (array !== 'Int32Array') return array;
  const { min, max } = integerRange(form)!;
  return narrowestFormat(exactForm(min, Math.max(max, nullAs ?? max)), false).array;
}

/** Row 0 is zeros. */
function placedColumn(array: ArrayKind, { words }: KeySet, memory: QueryMemory): Address {
  const address = memory.allocate(bytesOf(array, words * 32 + 1));
  memory.pool.view(array, address, 1)[0] = 0;
  return address;
}

/** `filtering` lists the keys that some scan would like a set of. */
export async function buildJoinTables(
  exchange: JoinTableExchange,
  output: Chunks,
  filtering: ReadonlySet<number>,
  execution: Execution,
  multiplier = SLOT_MULTIPLIER,
): Promise<{ copies: JoinTable[]; bytes: number }> {
  const { memory, degree } = execution;
  const count = exchange.layout === 'broadcast' ? degree : 1;
  const before = memory.bytes;
  const building = Array.from({ length: count }, () =>
    execution.track(buildJoinTable(exchange, output, filtering, execution, multiplier)),
  );
  const bytes = Math.max(0, memory.bytes - before);
  const copies = await Promise.all(building);
  return { copies, bytes };
}

async function buildJoinTable(
  exchange: JoinTableExchange,
  output: Chunks,
  filtering: ReadonlySet<number>,
  execution: Execution,
  multiplier: number,
): Promise<JoinTable> {
  const { keys, use, layout, seemsUnique } = exchange;
  const { columns, formats, chunks } = output;
  const { memory } = execution;
  const rows = chunks.reduce((sum, chunk) => sum + chunk.rows, 0);
  const positions = keys.map(({ id }) => columns.findIndex((column) => column.id === id));
  const keyFormats = positions.map((position) => formats[position]!);
  const byValue = formats.length === columns.length;
  const placed =
    seemsUnique && byValue && use === 'probe' ? placedIndex(formats, positions[0]!, rows, memory) : undefined;
  const index =
    placed ??
    (keys.length > 0 && use !== 'filter' ? newIndex(keyFormats, byValue, rows, multiplier, memory) : undefined);
  const ownSet = index?.kind === 'hash' ? undefined : index?.keys;
  const keySets = keyFormats.map((format, key) => {
    if (ownSet) return ownSet;
    return filtering.has(key) && fits(format, rows, SET) ? newKeySet(format, rows, memory) : undefined;
  });
  const arrays = columns.map((_, i) => formats[i]!.array);
  const build: JoinBuild = {
    query: memory.handle,
    chunks: chunks.map((chunk) => ({ rows: chunk.rows, columns: chunk.columns, partitionEnds: chunk.partitionEnds })),
    rows,
    arrays,
    columns:
      index?.kind === 'placed'
        ? index.arrays.map((array, i) => (i === positions[0] ? NaN : placedColumn(array, index.keys, memory)))
        : arrays.map((array) => memory.allocate(bytesOf(array, rows + 1))),
    index,
    lead: byValue ? positions[0]! : columns.length,
    keySets: ownSet ? [] : keySets.flatMap((set, key) => (set ? [{ column: positions[key]!, keys: set }] : [])),
  };
  const runners = execution.runnersFor(rows / 4, layout === 'broadcast' ? 1 : Math.floor(rows / ROWS_PER_SHARE));
  const repeats = await Promise.all(
    runners.map((runner, i) => execution.track(runner.buildJoinShare(build, i, runners.length))),
  );
  if (placed && repeats.includes(true))
    return buildJoinTable({ ...exchange, seemsUnique: false }, output, filtering, execution, multiplier);

  const held = index?.kind === 'placed' ? index.arrays : arrays;
  const marks = use === 'mark' ? memory.allocate(rows + 1) : undefined;
  if (marks !== undefined) memory.pool.view('Uint8Array', marks, rows + 1).fill(0);
  return {
    rows,
    columns: columns.map((column, i) => ({
      column,
      format: { ...formats[i]!, array: held[i]! },
      address: build.columns[i]!,
    })),
    keys,
    byValue,
    index,
    unique: rows <= 1 || (index !== undefined && !repeats.includes(true)),
    keySets,
    marks,
  };
}
