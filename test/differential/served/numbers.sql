-- name: quotient-keeps-its-digits-in-a-wider-union
SELECT AVG(cents) FROM visits UNION ALL SELECT AVG(price) FROM kinds UNION ALL SELECT id / 3 FROM visits;
SELECT 100 * AVG(cents) FROM visits GROUP BY site UNION ALL SELECT 0.5e0;
SELECT SUM(cents * 0.5) FROM visits UNION ALL SELECT 'total';
-- name: branches-of-several-scales
SELECT id, IF(id % 2, price + 0, 0), CASE WHEN id = 1 THEN -id / 3 WHEN id < 4 THEN IF(id = 2, -1.5, 7) END FROM kinds ORDER BY word, id;
SELECT site, CASE WHEN COUNT(page) = 0 OR site = 3 THEN 0 ELSE SUM(cents) / COUNT(*) END r FROM visits GROUP BY site ORDER BY r, site;
SELECT IF(cents > 99, 0.25, 0) band, COUNT(*) FROM visits GROUP BY band;
SELECT id, (SELECT IF(SUM(cents) > 99, AVG(cents), 0) FROM visits WHERE site = k.id) FROM kinds k;
-- name: long-numbers-in-quotes
SELECT id, id > '9007199254740993', id IN ('1', '9007199254740993') FROM visits WHERE id = 0;
SELECT id FROM visits WHERE id * 1000000000000000001 IN ('2000000000000000002', '3000000000000000003');
-- name: places-that-vary
SELECT id, ROUND(cents * 0.125, site), ROUND(cents * 0.125, -page), TRUNCATE(cents * 0.125, id - 2) FROM visits;
-- name: rounded-angles
SELECT id, ROUND(SIN(cents), 6), ROUND(COS(id) * 2, 6), ROUND(TAN(id), 4), ROUND(ACOS(site / 2), 6), ROUND(ATAN2(id, cents), 6) FROM visits;
-- name: windows-that-share-a-sort
SELECT id, COUNT(*) OVER (), SUM(id) OVER (PARTITION BY site), SUM(id) OVER (PARTITION BY site ORDER BY id), SUM(id) OVER (PARTITION BY page) FROM visits;
-- name: enum-beside-null-sorts-as-one
SELECT id, e FROM kinds UNION ALL SELECT 0, NULL ORDER BY 2, 1;
-- name: ranks-are-unsigned-on-mysql
SELECT id, IF(id > 2, RANK() OVER (ORDER BY site), -1), -ROW_NUMBER() OVER (ORDER BY id), NTILE(2) OVER (ORDER BY id) - 1 FROM visits;
-- name: means-filtered-outside-their-table
WITH w AS (SELECT site, AVG(id * id) a FROM visits GROUP BY site) SELECT x.site, y.a FROM w x LEFT JOIN w y ON y.site > x.site AND y.a >= 36 WHERE x.a >= 20.5;
-- name: interval-function
SELECT id, INTERVAL(page, 1, 2.5), ELT(INTERVAL(cents, 0, 99, 150), 'low', 'middle', 'high') FROM visits;
-- name: doubles-that-a-derived-table-rounds
SELECT id, share * 100, FLOOR(share * 3) FROM (SELECT id, CUME_DIST() OVER (ORDER BY id) share FROM visits) d;
SELECT id, turn * 1000 FROM (SELECT id, PI() * cents turn FROM visits LIMIT 9) d;
-- name: extremes-within-plain-bounds
SELECT MAX(id), MIN(due) FROM tickets WHERE id <= 2 AND due < '2030-01-01' AND YEAR(due) = 2024;
SELECT MAX(y) FROM kinds;
SELECT spread * 1000 FROM (SELECT STDDEV(page) spread FROM visits) d;
-- name: products-are-not-lookups
SELECT id FROM visits WHERE cents * 0.0 = 0 AND id * 3 IN (3, 4, 6) AND id * 0 IN (0, 1);

-- name: different-values-of-a-double-with-fixed-decimals
SELECT COUNT(DISTINCT fixed * 0.001 + 1), COUNT(DISTINCT fixed) FROM kinds;
SELECT v * 1e0 FROM (SELECT fixed * 0.001 + 1 AS v FROM kinds UNION SELECT fixed * 0.001 FROM kinds WHERE id = 1) d;

-- name: views-that-the-source-stores
SELECT id, part * 7 FROM sevenths;
SELECT id, part * 7 FROM neighbours;
-- name: interval-function-in-arithmetic
SELECT id, ELT(INTERVAL(cents, 10, 100) + 1, 'a', 'b', 'c'), 1 + INTERVAL(cents, 0), noted + INTERVAL (1 + 1) DAY FROM visits;
-- name: two-units-of-one-difference
SELECT id, TIMESTAMPDIFF(DAY, placed, due) AS days, TIMESTAMPDIFF(HOUR, placed, due) FROM orders ORDER BY days, id;
SELECT STDDEV(fixed), VAR_SAMP(fixed) FROM kinds WHERE id IN (2, 3);
