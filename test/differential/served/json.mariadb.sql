-- Only MariaDB takes these.
SELECT id, JSON_QUERY(doc, '$.a'), JSON_QUERY(doc, '$.k'), JSON_EXISTS(doc, '$.a.b[1]'), JSON_ARRAY(JSON_QUERY(doc, '$.a')) FROM kinds;
SELECT id, JSON_TYPE(JSON_EXTRACT(doc, '$.a')), JSON_TYPE(JSON_EXTRACT(doc, '$.a.b[1]')), JSON_EXTRACT(doc, '$.a.b[1 to 3]') FROM kinds;
