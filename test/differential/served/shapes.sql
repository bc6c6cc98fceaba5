-- name: views-in-their-own-order
SELECT * FROM ranked;
SELECT * FROM ranked LIMIT 2;
SELECT id, cents + 1 FROM dearest LIMIT 2 OFFSET 1;
SELECT id FROM dearest WHERE site = 1;
SELECT COUNT(*), SUM(cents) FROM ranked;
SELECT r.site, t.id, RANK() OVER (ORDER BY cents) FROM ranked r JOIN tolls t ON t.id >= r.site;
SELECT id FROM tolls WHERE id IN (SELECT site FROM dearest);

-- name: rows-of-subqueries
SELECT id FROM visits WHERE (site, page) = (SELECT site, page FROM visits WHERE id = 1);
SELECT id, (site, page) <> (SELECT site, page FROM visits w WHERE w.id = v.id + 1),
  (SELECT MIN(page), COUNT(*) FROM visits w WHERE w.site = v.id) < (page, id)
FROM visits v;

-- name: aggregates-of-an-enclosing-query
SELECT site, (SELECT COUNT(*) FROM tolls t WHERE t.id < MAX(v.id)), (SELECT SUM(v.cents) FROM tolls t WHERE t.id = v.site)
FROM visits v GROUP BY site;
SELECT site FROM visits v GROUP BY site HAVING EXISTS (SELECT 1 FROM tolls t WHERE t.id = COUNT(v.page));

-- name: aliases-in-subqueries
SELECT id, cents * 2 AS twice, (SELECT twice + 1) FROM visits;
SELECT site % 2 AS parity, COUNT(*), (SELECT COUNT(*) FROM tolls t WHERE t.band = parity) FROM visits GROUP BY parity;
SELECT id, 9 - id AS rest FROM visits ORDER BY (SELECT COUNT(*) FROM tolls t WHERE t.id < rest), id;
SELECT id, id + 2 AS later FROM visits HAVING EXISTS (SELECT 1 FROM tolls t WHERE t.id = later);

-- name: subqueries-that-read-both-sides-of-an-outer-join
SELECT t.id, v.id FROM tolls t LEFT JOIN visits v ON v.page = t.id
  AND NOT EXISTS (SELECT 1 FROM visits w WHERE w.page = t.id AND w.id > v.id);

-- name: two-levels-of-correlation
SELECT id, (SELECT (SELECT COUNT(*) FROM tolls t WHERE t.id = v.site OR t.id = w.page) FROM visits w WHERE w.id = v.id + 1)
FROM visits v;
SELECT id FROM visits v WHERE NOT EXISTS (
  SELECT 1 FROM visits w WHERE w.site > v.site AND NOT EXISTS (
    SELECT 1 FROM tolls t WHERE t.id < v.id + (SELECT COUNT(*) FROM tolls u WHERE u.id < w.id OR u.id = t.id + v.id)));

-- name: recursion-across-character-sets
WITH RECURSIVE parts AS (
  SELECT id, SUBSTRING_INDEX(s, ',', 1) AS part, CAST(s AS CHAR(20)) AS rest, lat FROM kinds
  UNION ALL
  SELECT id, SUBSTRING_INDEX(SUBSTRING(rest, 3), ',', 1), SUBSTRING(rest, 3), CONCAT(CAST(id AS CHAR), '€') FROM parts WHERE rest LIKE '%,%')
SELECT id, part, HEX(lat) FROM parts;

-- name: recursion-from-all-columns
WITH RECURSIVE chain AS (
  SELECT l.*, CAST(code AS CHAR(20)) AS path FROM letters l WHERE code = 200
  UNION ALL SELECT l.*, CONCAT(path, '/', l.code) FROM chain JOIN letters l ON l.code = chain.code + 1 AND l.code < 203)
SELECT * FROM chain;

-- name: recursion-that-rounds
WITH RECURSIVE growth AS (
  SELECT 1 AS n, CAST(cents AS DECIMAL(12, 2)) AS amount, cents AS rest FROM visits
  UNION ALL SELECT n + 1, amount * 1.005, rest / 2 FROM growth WHERE n < 6)
SELECT * FROM growth;

-- name: virtual-columns
SELECT id, total, third, whole, shout, CONCAT(initials, '|'), day, yr, due, size, is_free, kind FROM orders;
SELECT yr, SUM(total), AVG(third), SUM(third * 3), MAX(day), COUNT(DISTINCT kind) FROM orders GROUP BY yr;
SELECT size, yr, SUM(total) FROM orders GROUP BY size, yr WITH ROLLUP;
SELECT v.id, o.size, o.total FROM visits v LEFT JOIN orders o ON o.id = v.id AND o.day = '2024-02-29';

-- name: texts-joined-in-the-order-of-a-table
SELECT GROUP_CONCAT(id), JSON_ARRAYAGG(cents) FROM (SELECT id, cents FROM visits ORDER BY cents DESC LIMIT 4) d;
WITH top AS (SELECT id, cents FROM visits ORDER BY cents DESC LIMIT 4) SELECT GROUP_CONCAT(id) FROM top;
-- name: star-over-a-column-that-is-not-held
WITH t AS (SELECT * FROM tickets) SELECT state, COUNT(*) FROM (SELECT t.*, 1 AS one FROM t) d GROUP BY state;
-- name: json-in-union-all
SELECT JSON_EXTRACT(doc, '$.k') FROM (SELECT doc FROM tickets UNION ALL SELECT doc FROM kinds) d;

-- name: view-under-ansi-mode
SET sql_mode = 'ANSI';
SELECT SUM(cents) FROM ranked;
SET sql_mode = DEFAULT;
-- name: one-value-beside-a-total
SELECT COUNT(*) / t.n FROM visits JOIN (SELECT COUNT(*) AS n FROM tolls) t GROUP BY t.n;
SET sql_mode = '';
SELECT COUNT(*) + t.n, site FROM visits JOIN (SELECT COUNT(*) AS n FROM tolls) t WHERE site = 1;
SET sql_mode = DEFAULT;
SELECT MAX(id) FROM visits WHERE id <=> id;
-- name: names-of-keys
SELECT t.id, COUNT(*) FROM visits LEFT JOIN tolls t USING (id) GROUP BY id;
SELECT site AS place, COUNT(*) AS site FROM visits GROUP BY 1 HAVING site > 1;
-- name: limit-outside-parentheses
(SELECT id FROM visits ORDER BY id DESC) LIMIT 2;
SELECT t.*, COUNT(*) FROM visits LEFT JOIN tolls t USING (id) GROUP BY id, t.band;
