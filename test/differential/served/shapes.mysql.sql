-- Only MySQL takes these.
-- name: relations-as-prisma-reads-them
SELECT t.id, x.list FROM tolls t LEFT JOIN LATERAL (
  SELECT COALESCE(JSON_ARRAYAGG(item), JSON_ARRAY()) AS list FROM (
    SELECT item FROM (SELECT JSON_OBJECT('id', id) AS item, cents FROM visits v WHERE v.site = t.id) a
    ORDER BY cents DESC LIMIT 9223372036854775807) b) x ON TRUE;

-- name: relations-as-drizzle-reads-them
SELECT t.id, (SELECT JSON_ARRAYAGG(id) FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY cents) FROM visits v WHERE v.site = t.id LIMIT 2) a),
  (SELECT JSON_ARRAYAGG(id) FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY cents) FROM visits v WHERE v.site = t.id) a)
FROM tolls t;
SELECT t.id, x.list FROM tolls t LEFT JOIN LATERAL (
  SELECT JSON_ARRAYAGG(JSON_ARRAY(a.id, y.list)) AS list
  FROM (SELECT * FROM visits v WHERE v.site = t.id ORDER BY cents LIMIT 5) a LEFT JOIN LATERAL (
    SELECT JSON_ARRAYAGG(id) AS list FROM (SELECT * FROM visits w WHERE w.site = a.id ORDER BY id DESC LIMIT 2) b) y ON TRUE) x ON TRUE;

-- name: values-as-a-table
SELECT t.id, v.* FROM tolls t JOIN (VALUES ROW(1, 'a', 1.5, NULL), ROW(3, 'bcd', 2, DATE '2024-01-01')) v ON v.column_0 = t.id;
WITH names (id, name) AS (VALUES ROW(1, 'one'), ROW(5, 'five')) SELECT id, name FROM tolls LEFT JOIN names USING (id);
SELECT id, page IN (VALUES ROW(1), ROW(NULL)), (site, page) IN (VALUES ROW(1, 1), ROW(2, 3)) FROM visits;

-- name: ordered-table-under-the-limit-of-a-subquery
SELECT id, (SELECT id FROM dearest d WHERE d.site = v.site LIMIT 1) FROM visits v;
