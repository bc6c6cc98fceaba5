-- Only MySQL takes these.
SELECT a.id, l.id FROM visits a JOIN LATERAL (SELECT b.id FROM visits b WHERE b.site = a.site ORDER BY b.cents DESC LIMIT 2) l ON TRUE;
SELECT a.id, l.n, l.most FROM visits a LEFT JOIN LATERAL (SELECT COUNT(*) n, MAX(b.cents) most FROM visits b WHERE b.id > a.id) l ON l.n <> 2;
SELECT a.id, l.twice FROM visits a, LATERAL (SELECT a.cents * 2 AS twice) l WHERE l.twice > 0;
SELECT site, ANY_VALUE(site * 2 + id * 0) FROM visits GROUP BY site;
SELECT site s, page, GROUPING(site, page), COUNT(site) OVER () FROM visits GROUP BY s, 2 WITH ROLLUP;
