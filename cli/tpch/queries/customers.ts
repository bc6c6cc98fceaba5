import type { QueryTemplate } from '../literals.js';

const returnedItems: QueryTemplate = (literals) => {
  const start = literals.monthStart('1993-10', '1993-02', '1995-01');
  return `
  SELECT c_custkey, c_name, SUM(l_extendedprice * (1 - l_discount)) AS revenue, c_acctbal, n_name, c_address, c_phone,
    c_comment
  FROM customer, orders, lineitem, nation
  WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey
    AND o_orderdate >= ${start} AND o_orderdate < ${start} + INTERVAL '3' MONTH
    AND l_returnflag = 'R' AND c_nationkey = n_nationkey
  GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment
  ORDER BY revenue DESC
  LIMIT 20`;
};

const customerDistribution: QueryTemplate = (literals) => {
  const adjective = literals.oneOf('special', ['special', 'pending', 'unusual', 'express']);
  const noun = literals.oneOf('requests', ['packages', 'requests', 'accounts', 'deposits']);
  return `
  SELECT c_count, COUNT(*) AS custdist
  FROM (
    SELECT c_custkey, COUNT(o_orderkey) AS c_count
    FROM customer LEFT OUTER JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%${adjective}%${noun}%'
    GROUP BY c_custkey
  ) AS c_orders
  GROUP BY c_count
  ORDER BY custdist DESC, c_count DESC`;
};

const largeVolumeCustomers: QueryTemplate = (literals) => `
  SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, SUM(l_quantity)
  FROM customer, orders, lineitem
  WHERE o_orderkey IN (
      SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING SUM(l_quantity) > ${literals.between(300, 312, 315)})
    AND c_custkey = o_custkey AND o_orderkey = l_orderkey
  GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice
  ORDER BY o_totalprice DESC, o_orderdate
  LIMIT 100`;

const globalSalesOpportunity: QueryTemplate = (literals) => {
  const codes = literals.countryCodes(['13', '31', '23', '29', '30', '18', '17']);
  const inChosenCountry = `SUBSTRING(c_phone FROM 1 FOR 2) IN ('${codes.join("', '")}')`;
  return `
  SELECT cntrycode, COUNT(*) AS numcust, SUM(c_acctbal) AS totacctbal
  FROM (
    SELECT SUBSTRING(c_phone FROM 1 FOR 2) AS cntrycode, c_acctbal
    FROM customer
    WHERE ${inChosenCountry}
      AND c_acctbal > (SELECT AVG(c_acctbal) FROM customer WHERE c_acctbal > 0.00 AND ${inChosenCountry})
      AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)
  ) AS custsale
  GROUP BY cntrycode
  ORDER BY cntrycode`;
};

export const CUSTOMER_QUERIES = {
  10: returnedItems,
  13: customerDistribution,
  18: largeVolumeCustomers,
  22: globalSalesOpportunity,
};
