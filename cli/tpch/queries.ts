import { Literals, type QueryTemplate } from './literals.js';
import { CUSTOMER_QUERIES } from './queries/customers.js';
import { REVENUE_QUERIES } from './queries/revenue.js';
import { SHIPPING_QUERIES } from './queries/shipping.js';
import { SUPPLIER_QUERIES } from './queries/suppliers.js';

const TEMPLATES: Record<number, QueryTemplate> = {
  ...CUSTOMER_QUERIES,
  ...REVENUE_QUERIES,
  ...SHIPPING_QUERIES,
  ...SUPPLIER_QUERIES,
};

export const TPCH_QUERY_NUMBERS = Object.keys(TEMPLATES).map(Number);

export interface QueryOptions {
  readonly scale: number;
  /** Draws the literals. Without it they are the ones that the specification validates with. */
  readonly seed?: number | undefined;
}

/** A query of clause 2.4 of the TPC-H specification, in SQL that MySQL, MariaDB and DuckDB all accept. */
export function tpchQuery(number: number, { scale, seed }: QueryOptions): string {
  const template = TEMPLATES[number];
  if (!template) throw new Error(`TPC-H has queries 1 to ${TPCH_QUERY_NUMBERS.length}, and no query ${number}`);
  return template(new Literals(seed, number), scale).trim();
}
