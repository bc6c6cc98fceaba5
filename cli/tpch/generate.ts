import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../options.js';
import { writeCustomers, writeSuppliers } from './businesses.js';
import { writeOrders } from './orders.js';
import { writeParts, writePartSuppliers } from './parts.js';
import { writeNations, writeRegions } from './places.js';
import { Population } from './population.js';
import { TableWriter } from './table-writer.js';

const SMALLEST_SCALE = 0.001;
/** Beyond this, order keys outgrow the 32 bits that the writer spells. */
const LARGEST_SCALE = 500;
const BYTES_PER_SCALE = 1.09e9;

export interface GenerateOptions {
  readonly scale: number;
  readonly directory: string;
  readonly seed?: number;
  /** Told an estimate of the share that is done, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export function parseScale(text: string): number {
  const scale = Number(text);
  if (scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE) return scale;
  throw new UsageError(`--scale must be a number from ${SMALLEST_SCALE} to ${LARGEST_SCALE}, not '${text}'`);
}

export function tableFile(directory: string, table: string): string {
  return join(directory, `${table}.tbl`);
}

/** Writes the eight tables of clause 4.2.3. The same scale and seed always give the same bytes. */
export function generateTpch({ scale, directory, seed = 0, onProgress }: GenerateOptions): void {
  mkdirSync(directory, { recursive: true });
  const writers: TableWriter[] = [];
  let writtenBytes = 0;
  function open(table: string): TableWriter {
    const writer = new TableWriter(tableFile(directory, table), (bytes) => {
      writtenBytes += bytes;
      onProgress?.(Math.min(1, writtenBytes / (scale * BYTES_PER_SCALE)));
    });
    writers.push(writer);
    return writer;
  }

  const population = new Population(scale, seed);
  try {
    writeRegions(population, open('region'));
    writeNations(population, open('nation'));
    writeSuppliers(population, open('supplier'));
    writeCustomers(population, open('customer'));
    writeParts(population, open('part'));
    writePartSuppliers(population, open('partsupp'));
    writeOrders(population, open('orders'), open('lineitem'));
  } finally {
    for (const writer of writers) writer.close();
  }
}
