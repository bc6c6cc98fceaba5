/** Makes a column of key numbers from a cached column. */
import type { Range } from '../../sql/values/exact.js';
import { Text } from '../../sql/values/text.js';
import type { Form, Format } from './formats.js';
import { KeyTable } from './key-table.js';
import { type LoadedColumn, writeColumn } from './load-column.js';
import type { Address, MemoryPool } from './memory-pool.js';
import { StringHeap } from './string-heap.js';
import { finish } from '../../sql/text/hashing.js';

export const NO_NUMBER = 2 ** 31 - 1;

export interface NumberRequest {
  readonly rows: number;
  readonly values: Address;
  readonly format: Format;
  readonly table: Address;
  readonly collation: string;
}

export interface NumberedColumn extends LoadedColumn {
  readonly range: Range;
}

export function numberColumn(pool: MemoryPool, request: NumberRequest): NumberedColumn {
  const { rows, format } = request;
  const values = pool.view(format.array, request.values, rows);
  const numberOf = numberer(format.form, new KeyTable(pool, request.table, request.collation), pool);
  let [min, max] = [Infinity, -Infinity];
  const column = writeColumn(pool, 'Int32Array', rows, (numbers) => {
    for (let row = 0; row < rows; row++) {
      const value = values[row]!;
      if (value === format.nullAs || Number.isNaN(value)) numbers[row] = NO_NUMBER;
      else {
        const number = (numbers[row] = numberOf(value));
        min = Math.min(min, number);
        max = Math.max(max, number);
      }
    }
  });
  return { ...column, range: { min, max } };
}

function numberer(form: Form, table: KeyTable, pool: MemoryPool): (value: number) => number {
  const strings = new StringHeap(pool, () => NaN);
  const text = new Text();
  const ofString = (ref: number): number => table.numberOf(strings.view(ref, text), strings.hash(ref));
  if (form.kind === 'ref') return ofString;
  if (form.kind === 'code') {
    const { size, firstRef } = form.dictionary;
    const known = new Int32Array(size).fill(-1);
    return (code) => (known[code]! < 0 ? (known[code] = ofString(firstRef + code)) : known[code]!);
  }
  const { wides } = strings;
  const pair = new Float64Array(2);
  const key = Text.of(new Uint8Array(pair.buffer));
  return (cell) => {
    pair[0] = wides.nearest(cell) + 0;
    pair[1] = wides.rest(cell);
    return table.numberOf(key, finish(wides.fold(cell)));
  };
}
