-- Only MariaDB takes these.
-- name: limits-within-aggregates
SELECT site, GROUP_CONCAT(page ORDER BY id DESC LIMIT 1), JSON_ARRAYAGG(page ORDER BY id DESC LIMIT 2),
  GROUP_CONCAT(DISTINCT cents DIV 200 ORDER BY cents DIV 200 SEPARATOR '-' LIMIT 2)
FROM visits GROUP BY site;
