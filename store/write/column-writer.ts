import { findCollation } from '../../sql/text/collation.js';
import type { SqlType, StringType } from '../../sql/types.js';
import type { Exact } from '../../sql/values/exact.js';
import { countNulls, decodeColumn, encodeColumn, hasValue, rowsOf } from '../column-codec.js';
import type { ColumnData, NumberData, StringData, WideData } from '../column-data.js';
import type { Objects } from '../object-directory.js';
import type { ColumnChunk, ColumnSummary } from '../version.js';
import type { Strings, Values } from './column-builder.js';
import { DictionaryBuilder } from './dictionary-builder.js';
import { DistinctCounter } from './distinct-counter.js';

/** A dictionary pays when a value recurs this often on average, and costs next to nothing in a tiny table. */
const ROWS_PER_ENTRY = 4;
const TINY_TABLE_ROWS = 1024;

/** Turns one column of a table into objects, a segment at a time. */
export interface ColumnWriter {
  write(values: Values): ColumnChunk;
  /** Takes rows from chunks that it has written, as they are stored. */
  rewrite(data: ColumnData): ColumnChunk;
  readBack(chunk: ColumnChunk): Values;
  /** Takes the column's chunks in all segments, and returns those to use instead. */
  finish(
    chunks: readonly ColumnChunk[],
    rows: number,
  ): { chunks: readonly ColumnChunk[] } & Pick<ColumnSummary, 'dictionary'>;
  /** About how many different values it has written. */
  distinct(): number;
}

/** With a summary, it goes on where the writer that made that left off. */
export function writerFor(type: SqlType, objects: Objects, summary?: ColumnSummary): ColumnWriter {
  return type.kind === 'string' ? stringWriter(type, objects, summary) : numberWriter(type, objects);
}

function store(objects: Objects, data: ColumnData): ColumnChunk {
  return { object: objects.put(encodeColumn(data)), nulls: countNulls(data.validity, rowsOf(data)) };
}

function numberWriter(type: SqlType, objects: Objects): ColumnWriter {
  const counter = new DistinctCounter();
  const write = (data: NumberData | WideData): ColumnChunk => {
    const { values, validity } = data;
    let min: Exact = Infinity;
    let max: Exact = -Infinity;
    for (let row = 0; row < values.length; row++) {
      if (!hasValue(validity, row)) continue;
      const value = values[row]!;
      if (value < min) min = value;
      if (value > max) max = value;
      counter.addNumber(value);
    }
    if (type.kind === 'double') return store(objects, data);
    const chunk = store(objects, data.kind === 'wide' ? data : narrowed(data, Number(min), Number(max)));
    return min <= max ? { ...chunk, min: String(min), max: String(max) } : chunk;
  };
  return {
    write,
    rewrite: write,
    readBack: ({ object }) => decodeColumn(objects.readSync(object)),
    finish: (chunks) => ({ chunks }),
    distinct: () => counter.estimate(),
  };
}

function narrowed(data: NumberData, min: number, max: number): NumberData {
  if (min >= 0 && max < 2 ** 8) return { ...data, values: new Uint8Array(data.values) };
  if (min >= 0 && max < 2 ** 16) return { ...data, values: new Uint16Array(data.values) };
  return min >= -(2 ** 31) && max < 2 ** 31 ? { ...data, values: new Int32Array(data.values) } : data;
}

/** Writes codes for as long as a dictionary is possible. If it turns out not to pay, those chunks are written again. */
function stringWriter(type: StringType, objects: Objects, summary?: ColumnSummary): ColumnWriter {
  const collation = findCollation(type.collation)!;
  const counter = new DistinctCounter();
  let stored = summary?.dictionary;
  let plain = summary !== undefined && !stored;
  let builder: DictionaryBuilder | undefined;
  const dictionary = (): DictionaryBuilder =>
    (builder ??= new DictionaryBuilder(stored && (decodeColumn(objects.readSync(stored.object)) as StringData)));

  const hashed = (strings: Strings): StringData => {
    const { bytes, offsets, validity } = strings;
    const hashes = new Int32Array(rowsOf(strings));
    for (let row = 0; row < hashes.length; row++) {
      hashes[row] = collation.hash(bytes, offsets[row]!, offsets[row + 1]!);
      if (hasValue(validity, row)) counter.addHash(hashes[row]!);
    }
    return { ...strings, hashes };
  };
  const read = ({ object }: ColumnChunk) => decodeColumn(objects.readSync(object)) as NumberData | StringData;
  const uncoded = (chunk: ColumnChunk): ColumnChunk => {
    const data = read(chunk);
    return data.kind === 'numbers' ? store(objects, hashed(dictionary().decode(data))) : chunk;
  };

  return {
    write: (strings: Strings) => store(objects, (plain ? undefined : dictionary().encode(strings)) ?? hashed(strings)),
    rewrite(data: NumberData | StringData) {
      if (data.kind === 'numbers') return store(objects, dictionary().narrowed(data));
      for (let row = 0; row < data.hashes.length; row++)
        if (hasValue(data.validity, row)) counter.addHash(data.hashes[row]!);
      return store(objects, data);
    },
    readBack(chunk) {
      const data = read(chunk);
      return data.kind === 'numbers' ? dictionary().decode(data) : data;
    },
    finish(chunks, rows) {
      const { overflowed, size } = dictionary();
      if (plain || overflowed || (Math.max(rows, size) > TINY_TABLE_ROWS && size * ROWS_PER_ENTRY > rows)) {
        const rewritten = chunks.map(uncoded);
        plain = true;
        return { chunks: rewritten };
      }
      if (stored?.size !== size)
        stored = { object: store(objects, hashed(dictionary().entries())).object, size: dictionary().size };
      return { chunks, dictionary: stored };
    },
    distinct: () => (plain ? counter.estimate() : new Set(hashed(dictionary().entries()).hashes).size),
  };
}
