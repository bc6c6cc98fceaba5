import { PRIORITIES, SHIP_INSTRUCTIONS, SHIP_MODES } from './domains.js';
import { numberedName, type Population, retailPriceCents, SUPPLIERS_PER_PART } from './population.js';
import { type Random, range } from './random.js';
import type { TableWriter } from './table-writer.js';

/** Every date from 1992-01-01 to 1998-12-31. A day is a position in this list. */
const DATES = range(1, 2557).map((day) => new Date(Date.UTC(1992, 0, day)).toISOString().slice(0, 10));
const TODAY = DATES.indexOf('1995-06-17');
const LAST_ORDER_DAY = DATES.length - 1 - 151;

interface Order {
  readonly key: number;
  readonly day: number;
  totalCents: number;
  openLines: number;
}

/** Both tables at once, because an order's status and total follow from its lines. */
export function writeOrders(population: Population, orders: TableWriter, lineItems: TableWriter): void {
  const random = population.newRandom();
  const clerks = range(1, population.clerks).map((key) => numberedName('Clerk', key));
  for (let ordinal = 1; ordinal <= population.orders; ordinal++) {
    const order = { key: sparseKey(ordinal), day: random.between(0, LAST_ORDER_DAY), totalCents: 0, openLines: 0 };
    const lines = random.between(1, 7);
    for (let line = 1; line <= lines; line++) writeLine(population, random, order, line, lineItems);
    orders
      .integer(order.key)
      .integer(orderingCustomer(population, random))
      .text(order.openLines === 0 ? 'F' : order.openLines === lines ? 'O' : 'P')
      .hundredths(order.totalCents)
      .text(DATES[order.day]!)
      .text(random.pick(PRIORITIES))
      .text(random.pick(clerks))
      .integer(0)
      .bytes(population.comment(random, 19, 78))
      .endRow();
  }
}

/** Writes one line, and adds it to its order's totals. */
function writeLine(population: Population, random: Random, order: Order, line: number, out: TableWriter): void {
  const partKey = random.between(1, population.parts);
  const quantity = random.between(1, 50);
  const priceCents = quantity * retailPriceCents(partKey);
  const discountPercent = random.between(0, 10);
  const taxPercent = random.between(0, 8);
  const shipDay = order.day + random.between(1, 121);
  const receiptDay = shipDay + random.between(1, 30);
  const isOpen = shipDay > TODAY;

  const discountedCents = Math.floor((priceCents * (100 - discountPercent)) / 100);
  order.totalCents += Math.floor((discountedCents * (100 + taxPercent)) / 100);
  if (isOpen) order.openLines++;

  out
    .integer(order.key)
    .integer(partKey)
    .integer(population.supplierOf(partKey, random.between(0, SUPPLIERS_PER_PART - 1)))
    .integer(line)
    .integer(quantity)
    .hundredths(priceCents)
    .hundredths(discountPercent)
    .hundredths(taxPercent)
    .text(receiptDay > TODAY ? 'N' : random.between(0, 1) ? 'R' : 'A')
    .text(isOpen ? 'O' : 'F')
    .text(DATES[shipDay]!)
    .text(DATES[order.day + random.between(30, 90)]!)
    .text(DATES[receiptDay]!)
    .text(random.pick(SHIP_INSTRUCTIONS))
    .text(random.pick(SHIP_MODES))
    .bytes(population.comment(random, 10, 43))
    .endRow();
}

/** Only the first 8 of every 32 keys are used. */
function sparseKey(ordinal: number): number {
  return Math.floor(ordinal / 8) * 32 + (ordinal % 8);
}

/** Every third customer never orders. */
function orderingCustomer(population: Population, random: Random): number {
  for (;;) {
    const key = random.between(1, population.customers);
    if (key % 3 !== 0) return key;
  }
}
