import { FIRST_COUNTRY_CODE, NATIONS, SEGMENTS } from './domains.js';
import { numberedName, type Population } from './population.js';
import { type Random, range } from './random.js';
import type { TableWriter } from './table-writer.js';

const ADDRESS_CHARACTERS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ, '.split('');

export function writeSuppliers(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  const reviewsOfEachKind = Math.round(5 * population.scale);
  const reviewed = random.pickDistinct(range(1, population.suppliers), 2 * reviewsOfEachKind);
  const verdicts = new Map(reviewed.map((key, index) => [key, index % 2 ? 'Recommends' : 'Complaints']));
  for (let key = 1; key <= population.suppliers; key++) {
    writeAccount(out, random, 'Supplier', key);
    const comment = population.comment(random, 25, 100);
    const verdict = verdicts.get(key);
    out.bytes(verdict ? withReview(comment, verdict, random) : comment).endRow();
  }
}

export function writeCustomers(population: Population, out: TableWriter): void {
  const random = population.newRandom();
  for (let key = 1; key <= population.customers; key++) {
    writeAccount(out, random, 'Customer', key);
    out.text(random.pick(SEGMENTS));
    out.bytes(population.comment(random, 29, 116)).endRow();
  }
}

/** The columns that suppliers and customers share: key, name, address, nation, phone and balance. */
function writeAccount(out: TableWriter, random: Random, role: string, key: number): void {
  let address = '';
  for (let left = random.between(10, 40); left > 0; left--) address += random.pick(ADDRESS_CHARACTERS);
  const nationKey = random.between(0, NATIONS.length - 1);
  const localNumber = `${random.between(100, 999)}-${random.between(100, 999)}-${random.between(1000, 9999)}`;
  out
    .integer(key)
    .text(numberedName(role, key))
    .text(address)
    .integer(nationKey)
    .text(`${FIRST_COUNTRY_CODE + nationKey}-${localNumber}`)
    .hundredths(random.between(-99_999, 999_999));
}

/** Overwrites two places of a comment, so that it matches `%Customer%<verdict>%`. */
function withReview(comment: Uint8Array, verdict: string, random: Random): Uint8Array {
  const reviewer = 'Customer ';
  const review = Buffer.from(comment);
  const lastVerdictStart = review.length - verdict.length;
  const reviewerStart = random.between(0, lastVerdictStart - reviewer.length);
  review.write(reviewer, reviewerStart);
  review.write(verdict, random.between(reviewerStart + reviewer.length, lastVerdictStart));
  return review;
}
