import { SEGMENTS, SHIP_MODES } from '../domains.js';
import type { QueryTemplate } from '../literals.js';

const shippingPriority: QueryTemplate = (literals) => {
  const date = `DATE '1995-03-${String(literals.between(15, 1, 31)).padStart(2, '0')}'`;
  return `
  SELECT l_orderkey, SUM(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
  FROM customer, orders, lineitem
  WHERE c_mktsegment = '${literals.oneOf('BUILDING', SEGMENTS)}' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
    AND o_orderdate < ${date} AND l_shipdate > ${date}
  GROUP BY l_orderkey, o_orderdate, o_shippriority
  ORDER BY revenue DESC, o_orderdate
  LIMIT 10`;
};

const orderPriorityChecking: QueryTemplate = (literals) => {
  const start = literals.monthStart('1993-07', '1993-01', '1997-10');
  return `
  SELECT o_orderpriority, COUNT(*) AS order_count
  FROM orders
  WHERE o_orderdate >= ${start} AND o_orderdate < ${start} + INTERVAL '3' MONTH
    AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
  GROUP BY o_orderpriority
  ORDER BY o_orderpriority`;
};

const volumeShipping: QueryTemplate = (literals) => {
  const [one, other] = literals.nations(['FRANCE', 'GERMANY']);
  return `
  SELECT supp_nation, cust_nation, l_year, SUM(volume) AS revenue
  FROM (
    SELECT n1.n_name AS supp_nation, n2.n_name AS cust_nation, EXTRACT(YEAR FROM l_shipdate) AS l_year,
      l_extendedprice * (1 - l_discount) AS volume
    FROM supplier, lineitem, orders, customer, nation n1, nation n2
    WHERE s_suppkey = l_suppkey AND o_orderkey = l_orderkey AND c_custkey = o_custkey
      AND s_nationkey = n1.n_nationkey AND c_nationkey = n2.n_nationkey
      AND ((n1.n_name = '${one}' AND n2.n_name = '${other}') OR (n1.n_name = '${other}' AND n2.n_name = '${one}'))
      AND l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
  ) AS shipping
  GROUP BY supp_nation, cust_nation, l_year
  ORDER BY supp_nation, cust_nation, l_year`;
};

const shippingModesAndOrderPriority: QueryTemplate = (literals) => {
  const modes = literals.distinct(['MAIL', 'SHIP'], SHIP_MODES);
  const start = literals.yearStart(1994);
  return `
  SELECT l_shipmode,
    SUM(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH' THEN 1 ELSE 0 END) AS high_line_count,
    SUM(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END) AS low_line_count
  FROM orders, lineitem
  WHERE o_orderkey = l_orderkey AND l_shipmode IN ('${modes.join("', '")}')
    AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
    AND l_receiptdate >= ${start} AND l_receiptdate < ${start} + INTERVAL '1' YEAR
  GROUP BY l_shipmode
  ORDER BY l_shipmode`;
};

const suppliersWhoKeptOrdersWaiting: QueryTemplate = (literals) => `
  SELECT s_name, COUNT(*) AS numwait
  FROM supplier, lineitem l1, orders, nation
  WHERE s_suppkey = l1.l_suppkey AND o_orderkey = l1.l_orderkey AND o_orderstatus = 'F'
    AND l1.l_receiptdate > l1.l_commitdate
    AND EXISTS (SELECT * FROM lineitem l2 WHERE l2.l_orderkey = l1.l_orderkey AND l2.l_suppkey <> l1.l_suppkey)
    AND NOT EXISTS (
      SELECT * FROM lineitem l3
      WHERE l3.l_orderkey = l1.l_orderkey AND l3.l_suppkey <> l1.l_suppkey AND l3.l_receiptdate > l3.l_commitdate)
    AND s_nationkey = n_nationkey AND n_name = '${literals.nation('SAUDI ARABIA')}'
  GROUP BY s_name
  ORDER BY numwait DESC, s_name
  LIMIT 100`;

export const SHIPPING_QUERIES = {
  3: shippingPriority,
  4: orderPriorityChecking,
  7: volumeShipping,
  12: shippingModesAndOrderPriority,
  21: suppliersWhoKeptOrdersWaiting,
};
