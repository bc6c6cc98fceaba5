SELECT id, REGEXP_LIKE(day, 'N', 'c'), REGEXP_LIKE(day, 'N', 'ci'), REGEXP_LIKE(CONCAT(day, '\nx'), '9$.^x', 'mn') FROM kinds;
SELECT id, REGEXP_SUBSTR(day, '[^-]+', 1, id), REGEXP_SUBSTR(day, '^.', 2), REGEXP_INSTR(day, '^.', 2), REGEXP_INSTR(day, '2', 2, 2, 1, 'c') FROM kinds;
SELECT id, REGEXP_REPLACE(day, '\\d', '#', 3), REGEXP_REPLACE(day, 'E|2', '#', 1, 2, 'i'), COLLATION(REGEXP_REPLACE(lat, 't', 'é')) FROM kinds;
SELECT id, CAST(price AS REAL) / 7, CAST(price AS DOUBLE PRECISION), CAST(word AS NATIONAL CHAR(2)), CAST(word AS BINARY(1)), HEX(fixed) FROM kinds;
SELECT id, CAST(seen AS YEAR), CAST(id * 23 AS YEAR) FROM visits;
-- name: uuid-as-bytes
SELECT id, UUID_TO_BIN(MD5(word)) = UUID_TO_BIN('c4ca4238-a0b9-2382-0dcc-509a6f75849b'), UUID_TO_BIN(MD5(id)) FROM kinds;
