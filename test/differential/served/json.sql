-- name: json-of-any-kind-is-compared
SELECT id, JSON_EXTRACT(doc, '$.a') = 'x', JSON_EXTRACT(doc, '$.a') > 1, 7 <=> JSON_EXTRACT(doc, '$.a'), JSON_EXTRACT(doc, '$.k') < 'x' FROM kinds;
SELECT j, JSON_EXTRACT(j, '$') = TRUE, JSON_EXTRACT(j, '$') = 1, JSON_EXTRACT(j, '$') = 'null', JSON_EXTRACT(j, '$') >= 2.5, JSON_EXTRACT(j, '$') + 1,
  JSON_EXTRACT(j, '$') BETWEEN 1 AND 3, JSON_EXTRACT(j, '$') NOT IN (0, 3), JSON_EXTRACT(j, '$') = JSON_EXTRACT('[1]', '$')
  FROM kinds, (SELECT 'true' j UNION ALL SELECT '1' UNION ALL SELECT 'null' UNION ALL SELECT '"3"' UNION ALL SELECT '[1]') d WHERE id = 1;
SELECT id, JSON_EXTRACT(doc, '$.k') IN ('x', 'é'), JSON_EXTRACT(doc, '$.k') IN ('x', NULL), JSON_EXTRACT(doc, '$.k') IN ('x') FROM kinds;
SELECT id, NULLIF(JSON_EXTRACT(doc, '$.k'), 'x') FROM kinds;
-- name: json-of-any-kind-is-a-number
SELECT SUM(JSON_EXTRACT(doc, '$.a')), MAX(CAST(JSON_EXTRACT(doc, '$.a') AS SIGNED)), MAX(CAST(JSON_EXTRACT(doc, '$.k') AS DECIMAL(5,2))) FROM kinds;
-- name: json-is-inspected
SELECT id, JSON_TYPE(doc), JSON_VALID(doc), JSON_VALID(word), JSON_DEPTH(doc), JSON_KEYS(doc), JSON_KEYS(doc, '$.a'), JSON_QUOTE(word), JSON_QUOTE(lat) FROM kinds;
SELECT id, JSON_TYPE(JSON_EXTRACT(doc, '$.a')) = 'NULL', JSON_TYPE(JSON_EXTRACT(doc, '$.a')) IN ('OBJECT', 'ARRAY') FROM kinds;
SELECT id, JSON_CONTAINS(doc, '1', '$.a.b'), JSON_OVERLAPS(JSON_EXTRACT(doc, '$.k'), '["x", "y"]') FROM kinds;
-- name: text-is-read-as-json
SELECT id, JSON_EXTRACT(CONCAT('{"bb":[', id, ',2.50,-0,1e2] ,"c":"\\u00e9\\/"}'), '$') FROM kinds;
-- name: json-paths-lead-to-several-values
SELECT id, JSON_EXTRACT(doc, '$.*'), JSON_EXTRACT(doc, '$.a.b[*]'), JSON_EXTRACT(doc, '$.k', '$.a'), JSON_EXTRACT(doc, '$**.b') FROM kinds;
SELECT id, JSON_SEARCH(doc, 'one', 'x'), JSON_SEARCH(doc, 'all', '_'), JSON_SEARCH(doc, 'all', '%', NULL, '$.a') FROM kinds;

-- name: truth-beside-json-of-another-column
SELECT id FROM visits WHERE site = TRUE AND JSON_ARRAY(id) LIKE '%1%';
-- name: json-with-a-default
SELECT id, COALESCE(JSON_EXTRACT(doc, '$.k'), 'none'), IFNULL(JSON_EXTRACT(doc, '$.k'), 0) + 1 FROM orders;
