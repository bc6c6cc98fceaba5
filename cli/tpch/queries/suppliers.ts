import { COLORS, REGIONS, TYPE_METALS, TYPE_PREFIXES } from '../domains.js';
import type { QueryTemplate } from '../literals.js';
import { range } from '../random.js';

const minimumCostSupplier: QueryTemplate = (literals) => {
  const region = literals.oneOf('EUROPE', REGIONS);
  return `
  SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
  FROM part, supplier, partsupp, nation, region
  WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey
    AND p_size = ${literals.between(15, 1, 50)} AND p_type LIKE '%${literals.oneOf('BRASS', TYPE_METALS)}'
    AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = '${region}'
    AND ps_supplycost = (
      SELECT MIN(ps_supplycost)
      FROM partsupp, supplier, nation, region
      WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey
        AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = '${region}')
  ORDER BY s_acctbal DESC, n_name, s_name, p_partkey
  LIMIT 100`;
};

const localSupplierVolume: QueryTemplate = (literals) => {
  const start = literals.yearStart(1994);
  return `
  SELECT n_name, SUM(l_extendedprice * (1 - l_discount)) AS revenue
  FROM customer, orders, lineitem, supplier, nation, region
  WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey AND c_nationkey = s_nationkey
    AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = '${literals.oneOf('ASIA', REGIONS)}'
    AND o_orderdate >= ${start} AND o_orderdate < ${start} + INTERVAL '1' YEAR
  GROUP BY n_name
  ORDER BY revenue DESC`;
};

const importantStock: QueryTemplate = (literals, scale) => {
  const nationalStock = `partsupp, supplier, nation
    WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = '${literals.nation('GERMANY')}'`;
  return `
  SELECT ps_partkey, SUM(ps_supplycost * ps_availqty) AS value
  FROM ${nationalStock}
  GROUP BY ps_partkey
  HAVING SUM(ps_supplycost * ps_availqty) > (
    SELECT SUM(ps_supplycost * ps_availqty) * ${(0.0001 / scale).toFixed(10)}
    FROM ${nationalStock})
  ORDER BY value DESC`;
};

const topSupplier: QueryTemplate = (literals) => {
  const start = literals.monthStart('1996-01', '1993-01', '1997-10');
  return `
  WITH revenue (supplier_no, total_revenue) AS (
    SELECT l_suppkey, SUM(l_extendedprice * (1 - l_discount))
    FROM lineitem
    WHERE l_shipdate >= ${start} AND l_shipdate < ${start} + INTERVAL '3' MONTH
    GROUP BY l_suppkey)
  SELECT s_suppkey, s_name, s_address, s_phone, total_revenue
  FROM supplier, revenue
  WHERE s_suppkey = supplier_no AND total_revenue = (SELECT MAX(total_revenue) FROM revenue)
  ORDER BY s_suppkey`;
};

const partSupplierRelationship: QueryTemplate = (literals) => `
  SELECT p_brand, p_type, p_size, COUNT(DISTINCT ps_suppkey) AS supplier_cnt
  FROM partsupp, part
  WHERE p_partkey = ps_partkey AND p_brand <> '${literals.brand('Brand#45')}'
    AND p_type NOT LIKE '${literals.oneOf('MEDIUM POLISHED', TYPE_PREFIXES)}%'
    AND p_size IN (${literals.distinct([49, 14, 23, 45, 19, 3, 36, 9], range(1, 50)).join(', ')})
    AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Customer%Complaints%')
  GROUP BY p_brand, p_type, p_size
  ORDER BY supplier_cnt DESC, p_brand, p_type, p_size`;

const potentialPartPromotion: QueryTemplate = (literals) => {
  const start = literals.yearStart(1994);
  return `
  SELECT s_name, s_address
  FROM supplier, nation
  WHERE s_suppkey IN (
      SELECT ps_suppkey
      FROM partsupp
      WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE '${literals.oneOf('forest', COLORS)}%')
        AND ps_availqty > (
          SELECT 0.5 * SUM(l_quantity)
          FROM lineitem
          WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
            AND l_shipdate >= ${start} AND l_shipdate < ${start} + INTERVAL '1' YEAR))
    AND s_nationkey = n_nationkey AND n_name = '${literals.nation('CANADA')}'
  ORDER BY s_name`;
};

export const SUPPLIER_QUERIES = {
  2: minimumCostSupplier,
  5: localSupplierVolume,
  11: importantStock,
  15: topSupplier,
  16: partSupplierRelationship,
  20: potentialPartPromotion,
};
