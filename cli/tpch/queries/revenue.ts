import { COLORS, CONTAINERS, NATIONS, REGIONS, TYPES } from '../domains.js';
import type { QueryTemplate } from '../literals.js';

const pricingSummary: QueryTemplate = (literals) => `
  SELECT l_returnflag, l_linestatus, SUM(l_quantity) AS sum_qty, SUM(l_extendedprice) AS sum_base_price,
    SUM(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
    SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
    AVG(l_quantity) AS avg_qty, AVG(l_extendedprice) AS avg_price, AVG(l_discount) AS avg_disc, COUNT(*) AS count_order
  FROM lineitem
  WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '${literals.between(90, 60, 120)}' DAY
  GROUP BY l_returnflag, l_linestatus
  ORDER BY l_returnflag, l_linestatus`;

const forecastRevenueChange: QueryTemplate = (literals) => {
  const start = literals.yearStart(1994);
  const discount = `0.0${literals.between(6, 2, 9)}`;
  return `
  SELECT SUM(l_extendedprice * l_discount) AS revenue
  FROM lineitem
  WHERE l_shipdate >= ${start} AND l_shipdate < ${start} + INTERVAL '1' YEAR
    AND l_discount BETWEEN ${discount} - 0.01 AND ${discount} + 0.01 AND l_quantity < ${literals.between(24, 24, 25)}`;
};

const nationalMarketShare: QueryTemplate = (literals) => {
  const nation = literals.nation('BRAZIL');
  const region = REGIONS[NATIONS.find(({ name }) => name === nation)!.regionKey]!;
  return `
  SELECT o_year, SUM(CASE WHEN nation = '${nation}' THEN volume ELSE 0 END) / SUM(volume) AS mkt_share
  FROM (
    SELECT EXTRACT(YEAR FROM o_orderdate) AS o_year, l_extendedprice * (1 - l_discount) AS volume, n2.n_name AS nation
    FROM part, supplier, lineitem, orders, customer, nation n1, nation n2, region
    WHERE p_partkey = l_partkey AND s_suppkey = l_suppkey AND l_orderkey = o_orderkey AND o_custkey = c_custkey
      AND c_nationkey = n1.n_nationkey AND n1.n_regionkey = r_regionkey AND r_name = '${region}'
      AND s_nationkey = n2.n_nationkey AND o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
      AND p_type = '${literals.oneOf('ECONOMY ANODIZED STEEL', TYPES)}'
  ) AS all_nations
  GROUP BY o_year
  ORDER BY o_year`;
};

const productTypeProfit: QueryTemplate = (literals) => `
  SELECT nation, o_year, SUM(amount) AS sum_profit
  FROM (
    SELECT n_name AS nation, EXTRACT(YEAR FROM o_orderdate) AS o_year,
      l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity AS amount
    FROM part, supplier, lineitem, partsupp, orders, nation
    WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND p_partkey = l_partkey
      AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey AND p_name LIKE '%${literals.oneOf('green', COLORS)}%'
  ) AS profit
  GROUP BY nation, o_year
  ORDER BY nation, o_year DESC`;

const promotionEffect: QueryTemplate = (literals) => {
  const start = literals.monthStart('1995-09', '1993-01', '1997-12');
  return `
  SELECT 100.00 * SUM(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
    / SUM(l_extendedprice * (1 - l_discount)) AS promo_revenue
  FROM lineitem, part
  WHERE l_partkey = p_partkey AND l_shipdate >= ${start} AND l_shipdate < ${start} + INTERVAL '1' MONTH`;
};

const smallQuantityOrderRevenue: QueryTemplate = (literals) => `
  SELECT SUM(l_extendedprice) / 7.0 AS avg_yearly
  FROM lineitem, part
  WHERE p_partkey = l_partkey AND p_brand = '${literals.brand('Brand#23')}'
    AND p_container = '${literals.oneOf('MED BOX', CONTAINERS)}'
    AND l_quantity < (SELECT 0.2 * AVG(l_quantity) FROM lineitem WHERE l_partkey = p_partkey)`;

const discountedRevenue: QueryTemplate = (literals) => {
  const sold = (brand: string, containers: string, quantity: number, largestSize: number) => `(
    p_partkey = l_partkey AND p_brand = '${literals.brand(brand)}' AND p_container IN (${containers})
    AND l_quantity >= ${quantity} AND l_quantity <= ${quantity} + 10 AND p_size BETWEEN 1 AND ${largestSize}
    AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON')`;
  return `
  SELECT SUM(l_extendedprice * (1 - l_discount)) AS revenue
  FROM lineitem, part
  WHERE ${sold('Brand#12', "'SM CASE', 'SM BOX', 'SM PACK', 'SM PKG'", literals.between(1, 1, 10), 5)}
  OR ${sold('Brand#23', "'MED BAG', 'MED BOX', 'MED PKG', 'MED PACK'", literals.between(10, 10, 20), 10)}
  OR ${sold('Brand#34', "'LG CASE', 'LG BOX', 'LG PACK', 'LG PKG'", literals.between(20, 20, 30), 15)}`;
};

export const REVENUE_QUERIES = {
  1: pricingSummary,
  6: forecastRevenueChange,
  8: nationalMarketShare,
  9: productTypeProfit,
  14: promotionEffect,
  17: smallQuantityOrderRevenue,
  19: discountedRevenue,
};
