import { COLORS, CONTAINERS, TYPES } from './domains.js';
import { type Population, retailPriceCents, SUPPLIERS_PER_PART } from './population.js';
import type { TableWriter } from './table-writer.js';

export function writeParts(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  for (let key = 1; key <= population.parts; key++) {
    const manufacturer = random.between(1, 5);
    out
      .integer(key)
      .text(random.pickDistinct(COLORS, 5).join(' '))
      .text(`Manufacturer#${manufacturer}`)
      .text(`Brand#${manufacturer}${random.between(1, 5)}`)
      .text(random.pick(TYPES))
      .integer(random.between(1, 50))
      .text(random.pick(CONTAINERS))
      .hundredths(retailPriceCents(key))
      .bytes(population.comment(random, 5, 22))
      .endRow();
  }
}

export function writePartSuppliers(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  for (let partKey = 1; partKey <= population.parts; partKey++) {
    for (let position = 0; position < SUPPLIERS_PER_PART; position++) {
      out
        .integer(partKey)
        .integer(population.supplierOf(partKey, position))
        .integer(random.between(1, 9999))
        .hundredths(random.between(100, 100_000))
        .bytes(population.comment(random, 49, 198))
        .endRow();
    }
  }
}
