import { NATIONS, REGIONS } from './domains.js';
import type { Population } from './population.js';
import type { TableWriter } from './table-writer.js';

export function writeRegions(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  for (const [key, name] of REGIONS.entries()) {
    out.integer(key).text(name);
    out.bytes(population.comment(random, 31, 115)).endRow();
  }
}

export function writeNations(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  for (const [key, { name, regionKey }] of NATIONS.entries()) {
    out.integer(key).text(name).integer(regionKey);
    out.bytes(population.comment(random, 31, 114)).endRow();
  }
}
