-- Only MySQL takes these.
SELECT id, 1 MEMBER OF (doc->'$.a.b'), 'x' MEMBER OF (doc->'$.k'), id MEMBER OF ('[1, "2", 3.0]'), TRUE MEMBER OF (JSON_ARRAY(id)) FROM kinds;
SELECT id, CAST(id AS JSON), CAST(id = 1 AS JSON), doc->'$.a' = CAST('{"b":[1,2.5]}' AS JSON), doc->'$.a' IN (7, 'x', TRUE) FROM kinds;
SELECT id, JSON_OVERLAPS(doc, '{"a": 7}'), JSON_CONTAINS(doc, '2.50', '$.a.b') FROM kinds;
SELECT id, doc->'$.a.b[last]', doc->'$.a.b[last-5 to last-1]', doc->'$.a[0 to 1]' FROM kinds;
SELECT id, JSON_VALUE(doc, '$.a' RETURNING UNSIGNED), JSON_VALUE(doc, '$.a.b[1]' RETURNING DECIMAL(4,2)), JSON_VALUE(doc, '$.a' RETURNING DOUBLE) FROM kinds;
-- name: json-is-sorted-and-grouped
SELECT doc->'$.k' AS k, COUNT(*) FROM kinds GROUP BY k ORDER BY k DESC;
SELECT DISTINCT doc->'$.k' FROM kinds;
SELECT id FROM kinds ORDER BY CAST(ELT(id, '-1.5', '10', '-1', '9.5', '-10') AS JSON);
SELECT id FROM kinds ORDER BY CAST(ELT(id, 'true', '"a"', 'null', 'false', '0') AS JSON);
