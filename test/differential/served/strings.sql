-- The engine must serve each of these, with the source's answer.
SELECT id, LOCATE('e', word), LOCATE('È', word, 2), INSTR(word, 'ss'), POSITION('é' IN lat) FROM kinds;
SELECT id, LOCATE('é', CONCAT('e', word) COLLATE utf8mb4_unicode_ci), LOCATE('ß', word COLLATE utf8mb4_general_ci) FROM kinds;
-- A character that weighs nothing does not hide a trailing space.
SELECT id, LOCATE('a \0', CONCAT('a\0 ', word) COLLATE utf8mb4_unicode_ci) FROM kinds;
SELECT id, FIND_IN_SET('é', LEFT(CONCAT('e,', word), id)), FIND_IN_SET('Z', s) FROM kinds;
SELECT id, INSERT(word, 4, 1, 'x'), INSERT(word, 5, 1, 'x'), INSERT(lat, 4, 1, 'x') FROM kinds;
SELECT id, word REGEXP '(?i)^éT.$|A', word REGEXP '(?-i)T', day REGEXP '^([0-9]+-)+\\d{2}$', day REGEXP '^(n|e|v|r)+$' FROM kinds;
SELECT id, day REGEXP '^(\\d{1,4}[-/]){2}(?=2)', CONCAT(day, '\nx') REGEXP '(?m)\\d$', CONCAT(day, '\nx') REGEXP '(?s)9.x' FROM kinds;
SELECT id, REGEXP_INSTR(word, 't'), REGEXP_INSTR(CONCAT('😀', word), '\\w'), REGEXP_SUBSTR(word, '\\b\\w+\\b') FROM kinds;
SELECT code, letter REGEXP '\\w', letter REGEXP '\\s', letter REGEXP '\\b', letter REGEXP '[[:alpha:]]' FROM letters WHERE code BETWEEN 191 AND 591 OR code BETWEEN 1024 AND 1153 OR code = 160;
SELECT id, REGEXP_REPLACE(day, '(\\d+)-(\\d+)(x)?', '$2/$1$3 \\2/\\1\\3 \\\\ \\$'), REGEXP_REPLACE(word, 't', '<$0\\0>') FROM kinds;
SELECT id, REGEXP_REPLACE(day, 'N', '_' COLLATE utf8mb4_bin) FROM kinds;
SELECT id, ORD(word), ORD(lat), ORD(''), CHAR(id + 64, NULL, 256 * id, -id), CHAR(id + 200 USING latin1), CHAR(50089, flags & 127 USING utf8mb4) FROM kinds;
SELECT id, FROM_BASE64(TO_BASE64(REPEAT(word, 20))), FROM_BASE64(word), FROM_BASE64(LEFT('YQ==YQ==', id + 1)) FROM kinds;
SELECT id, SOUNDEX(word), SOUNDEX(day), SOUNDEX(CONCAT('Ashcraft', lat)), SOUNDEX(id) FROM kinds;
SELECT id, MAKE_SET(id + 2, word, '', day), EXPORT_SET(flags, 'Y', 'n'), EXPORT_SET(-id, word, '', '|', id - 2) FROM kinds;
SELECT id, COERCIBILITY(word), COERCIBILITY('a'), COERCIBILITY(word COLLATE utf8mb4_bin) FROM kinds;
SELECT id, HEX(price), HEX(id / 2), HEX(id + 0.5e0) FROM kinds;
SELECT id, FORMAT(price * -100, 1, 'de_DE'), FORMAT(price, 0, 'fr_FR'), FORMAT(price, 3, 'de_CH'), FORMAT(price, 2, 'ru_RU') FROM kinds;
SELECT id, CAST(word AS NCHAR), CAST(price AS NCHAR(3)), CAST(day AS BINARY(6)), CAST(lat AS BINARY(2)) FROM kinds;
SELECT id, e LIKE 'a\\b' ESCAPE '', e LIKE 'a\\\\b' ESCAPE '' FROM kinds;
SELECT code FROM letters WHERE code < 400 ORDER BY lat COLLATE latin1_general_ci, code;
SELECT code FROM letters WHERE code < 400 ORDER BY lat COLLATE latin1_general_cs, code;
SELECT id, lat COLLATE latin1_general_cs REGEXP 'T', lat COLLATE latin1_general_ci REGEXP 'T', lat COLLATE latin1_general_ci = 'éTÉ' FROM kinds;
SET sql_mode = 'NO_BACKSLASH_ESCAPES';
SELECT id, e LIKE 'a\b', e LIKE 'a\\b', e LIKE e FROM kinds;
SET sql_mode = DEFAULT;
-- name: formatted-number-beside-a-narrower-column
SELECT CONCAT(CONVERT(lat USING utf8mb3), ' paid $', FORMAT(price, 2)), JSON_ARRAY(JSON_LENGTH(doc)) FROM kinds;

-- name: lookups-in-a-prefix-index
SELECT id FROM spellings WHERE word IN ('ABC', 'x', 'ab') OR word > 't';
SELECT a.id, b.id FROM (SELECT * FROM spellings WHERE id > 2) a LEFT JOIN (SELECT * FROM spellings WHERE id > 2) b ON b.word = a.whole;

-- name: coercibility-of-a-changed-literal
SELECT id, COERCIBILITY(REPLACE('a', word, 'b')), COERCIBILITY(LPAD('a', 3, word)), COERCIBILITY(TRIM(word FROM 'a')) FROM kinds;

-- name: null-keys-of-a-list-sort-as-zero
SELECT GROUP_CONCAT(id ORDER BY price - 1, id), GROUP_CONCAT(id ORDER BY buyer, id DESC), GROUP_CONCAT(id ORDER BY qty DESC) FROM orders;
-- name: derived-text-keeps-its-coercibility
WITH p AS (SELECT 'ssb' AS name) SELECT id FROM spellings, p WHERE whole = name;
SELECT id FROM spellings WHERE whole IN (SELECT 'ssb' UNION ALL SELECT '12');
SELECT id, word = 'ÉTÉ' FROM (SELECT id, word COLLATE utf8mb4_bin AS word FROM kinds LIMIT 9) d;
-- name: views-under-another-collation
SET NAMES utf8mb4 COLLATE utf8mb4_bin;
SELECT id, age = 'OLD', month = 'march' FROM labelled;
SET NAMES utf8mb4;
-- name: long-text-where-ties-do-not-show
SELECT LENGTH(body), COUNT(*) FROM essays GROUP BY body;
