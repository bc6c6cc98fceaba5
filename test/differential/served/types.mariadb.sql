-- Only MariaDB takes these.
-- name: percentiles
SELECT code, COUNT(*) OVER (PARTITION BY code % 3), MEDIAN(code) OVER (PARTITION BY code % 3),
  PERCENTILE_CONT(0.37) WITHIN GROUP (ORDER BY code * 1.5 DESC) OVER (PARTITION BY code % 3),
  PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY code DIV 4) OVER (), PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY code DESC) OVER ()
FROM letters WHERE code < 20;

SELECT site, JSON_ARRAYAGG(DISTINCT page ORDER BY page DESC) FROM visits GROUP BY site;
SELECT id FROM visits ORDER BY id DESC OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY;

-- name: quotients-beside-quoted-numbers
SELECT id / 3 = '0.3333', id / 3 > '0.3333', id / 3 = '0.333333333', '0.6667' <=> id / 3 FROM visits;

-- name: arithmetic-on-cast-text
SELECT CONCAT(a), CONCAT(b), CONCAT(c), CAST(fixed AS CHAR) + 1
FROM (SELECT fixed, ABS(CAST(fixed AS CHAR)) a, CAST(fixed AS CHAR) + 1 b, CAST(fixed AS CHAR) * price c FROM kinds LIMIT 9) d;

-- name: arithmetic-on-concatenated-text
SELECT GROUP_CONCAT(fixed) + 1, CONCAT(GROUP_CONCAT(fixed) * 2) FROM kinds WHERE id = 2;
