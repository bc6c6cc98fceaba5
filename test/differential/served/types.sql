-- The engine must serve each of these, with the source's answer.
SELECT * FROM kinds ORDER BY e, id;
SELECT id, e + 0, s + 0, flags + 0, y + 0, t + 0, ts + 0, CONCAT(price, y, f), fixed * 1.5, fixed / 3 FROM kinds;
SELECT id, e = '', e IN ('B', 'é'), e <> 'none', e > 'b', e = 3, s = 'x,z', FIND_IN_SET('z', s), y = 24, fixed = 0.12 FROM kinds;
SELECT MIN(e), MAX(s), MAX(t), MIN(f), SUM(fixed), SUM(flags) FROM kinds;
SELECT e FROM kinds UNION SELECT word FROM kinds WHERE id = 2 ORDER BY 1;
SELECT id, word + 1, CAST(word AS SIGNED), CAST(word AS DECIMAL(5,0)), word = 12.5, 0x41 + id, x'41' = 'A' FROM kinds;
SELECT id, YEAR(day), DATE(day), day + INTERVAL 1 MONTH, DATE_FORMAT(day, '%W %D %M %x-%v'), CAST(day AS DATETIME) FROM kinds;
SELECT id, JSON_EXTRACT(doc, '$.a'), JSON_EXTRACT(doc, '$.a.b[1]'), JSON_UNQUOTE(JSON_EXTRACT(doc, '$.k')), JSON_LENGTH(doc) FROM kinds;
SELECT id FROM kinds WHERE JSON_EXTRACT(doc, '$.k') = 'x';
SELECT id, (id, price) < (3, 2000), (id, word) IN ((1, 'ete'), (2, NULL)) FROM kinds;
SELECT COUNT(*) FROM kinds WHERE ts < NOW() AND DATE(ts) <= CURDATE() AND UNIX_TIMESTAMP() > id;

-- name: a-result-in-another-collation-is-computed-in-its-own
SELECT id, HEX(LEFT(word, 1)), BINARY REVERSE(word), LENGTH(UPPER(word)), LENGTH(RIGHT(lat, 2)), HEX(CONVERT(word USING latin1)) FROM kinds;

-- name: a-group-key-is-found-after-a-conversion
SELECT DAYNAME(ts) AS name, COUNT(*) FROM kinds GROUP BY name ORDER BY FIELD(name, 'Thursday', 'Friday');

-- name: large-bounds-cancel
SELECT id, id + 4611686018427387904 - 4611686018427388304 AS small FROM kinds GROUP BY id, small ORDER BY small;

-- name: letter-case
SELECT code, UPPER(letter), LOWER(letter), UPPER(letter COLLATE utf8mb4_bin), LOWER(letter COLLATE utf8mb4_unicode_520_ci) FROM letters
WHERE code < 0x180 OR code BETWEEN 0x386 AND 0x3ce OR code BETWEEN 0x400 AND 0x45f OR code BETWEEN 0x1e00 AND 0x1e95 OR code BETWEEN 0x1ea0 AND 0x1ef9;
SELECT code, UPPER(lat), LOWER(lat) FROM letters WHERE code < 255 AND code <> 0xb5;

SET time_zone = '+05:30';
SELECT id, ts, DATE(ts), ts >= '2024-03-01', ts = '2024-02-29 23:59:59.999', ts > '1960-01-01' FROM kinds;
SELECT id, UNIX_TIMESTAMP(ts), FROM_UNIXTIME(id * 100000) FROM kinds WHERE ts > '1990-01-01';
SET time_zone = DEFAULT;

-- name: a-named-zone-across-its-changes
SET time_zone = 'Made/Up';
SELECT id, seen, HOUR(seen), UNIX_TIMESTAMP(seen), FROM_UNIXTIME(1730620000 + id * 1500) FROM visits ORDER BY seen;
SELECT DATE(b.seen), COUNT(b.seen), MAX(b.seen) FROM visits a LEFT JOIN visits b ON b.id = a.id + 1 GROUP BY 1;
SELECT id FROM visits WHERE seen BETWEEN '2024-03-10 03:00:00' AND '2024-11-03 02:00:00' OR seen IS NULL;
SELECT id, CONVERT_TZ(noted, 'Made/Up', '+01:00'), CONVERT_TZ(seen, '+00:00', @@session.time_zone) FROM visits;
SET time_zone = DEFAULT;

-- name: json-is-built
SELECT id, JSON_OBJECT('word', word, 'e', e, 'doc', doc, 'id', id, 'late', id > 3, 'at', ts, 'a', JSON_ARRAY(id * 1.50, NULL, 'a\tb')) FROM kinds;
SELECT a.id, (SELECT JSON_ARRAYAGG(JSON_ARRAY(b.id, b.page)) FROM visits b WHERE b.site = a.id) FROM visits a;
SELECT site, JSON_ARRAYAGG(page), JSON_OBJECTAGG(id, cents) FROM visits GROUP BY site;
SELECT id, JSON_CONTAINS(doc, '{"k": "x"}'), JSON_CONTAINS_PATH(doc, 'all', '$.a', '$.k'), JSON_VALUE(doc, '$.k'),
  CASE JSON_EXTRACT(doc, '$.k') WHEN '"x"' THEN 1 WHEN 'x' THEN 2 END FROM kinds;

-- name: quotients-that-come-out-even
SELECT site, SUM(cents / 100), AVG(cents / 100), MAX(cents / 4), FROM_UNIXTIME(SUM(cents / 100) + 9) FROM visits GROUP BY site;

-- name: a-value-on-which-a-group-agrees
SET sql_mode = '';
SELECT MONTHNAME(seen), COUNT(DISTINCT page), SUM(cents) FROM visits GROUP BY MONTH(seen);
SET sql_mode = DEFAULT;

-- name: rollup-gives-each-total-once-beside-keys-that-are-null
SELECT site, page, COUNT(*), COUNT(DISTINCT cents > 0), SUM(DISTINCT cents DIV 200), GROUP_CONCAT(id ORDER BY id) FROM visits GROUP BY site, page WITH ROLLUP;
-- name: rollup-over-a-key-that-settles-the-next
SELECT id, site, SUM(cents) FROM visits GROUP BY id, site WITH ROLLUP;
-- name: a-condition-on-a-blanked-key-stays-above-the-rollup
SELECT * FROM (SELECT site, id, SUM(cents) total FROM visits GROUP BY site, id WITH ROLLUP) r WHERE id IS NULL OR site = 2;
-- name: the-rows-of-a-rollup-are-not-unique-on-its-keys
SELECT site, page, COUNT(*) FROM (SELECT site, page FROM visits GROUP BY site, page WITH ROLLUP) r GROUP BY site, page;
SELECT v.id, r.n FROM visits v JOIN (SELECT site, page, COUNT(*) n FROM visits GROUP BY site, page WITH ROLLUP) r ON r.site = v.site AND r.page <=> v.page;
-- name: a-blanked-key-is-null-though-its-column-never-is
SELECT CONCAT_WS('-', site, id), COALESCE(site, 9), site IS NULL, JSON_ARRAY(site), SUM(cents) FROM visits GROUP BY site, id WITH ROLLUP;
-- name: rollup-of-no-rows
SELECT site, COUNT(*) FROM visits WHERE cents > 999 GROUP BY site WITH ROLLUP;

-- name: the-session-is-honoured
SET div_precision_increment = 9, group_concat_max_len = 7, sql_select_limit = 2, sql_mode = 'PIPES_AS_CONCAT,NO_UNSIGNED_SUBTRACTION';
SELECT site || '-', AVG(cents), CAST(site AS UNSIGNED) - 9, GROUP_CONCAT(cents ORDER BY id) FROM visits GROUP BY site ORDER BY site;
SET div_precision_increment = DEFAULT, group_concat_max_len = DEFAULT, sql_select_limit = DEFAULT, sql_mode = DEFAULT;

-- name: distinct-values-in-the-order-of-a-key-on-which-their-rows-agree
SELECT GROUP_CONCAT(DISTINCT CONCAT('s', site) ORDER BY -site) FROM visits;

-- name: quotients-that-a-table-of-groups-rounds
SELECT site, SUM(cents / 7), AVG(id / 60), MAX(cents / 7), 1000 * AVG(cents), AVG(id) * 1e0 FROM visits GROUP BY site ORDER BY 2;

-- name: rounded-means-of-quotients-under-any-plan
SELECT site, ROUND(AVG(cents / 60), 2), COUNT(DISTINCT page) FROM visits GROUP BY site ORDER BY 2;

-- name: a-mean-as-a-double
SELECT AVG(cents) * 1e0, SQRT(AVG(cents)), SUM(cents) / COUNT(cents) * 1e0 FROM visits;

-- name: arithmetic-on-the-mean-of-a-window
SELECT id, 1000 * AVG(cents) OVER (), AVG(cents) OVER () * 1e0, cents / AVG(cents) OVER () FROM visits;

-- name: a-branch-of-another-scale-that-no-row-takes
SELECT site, CASE WHEN COUNT(*) = 0 THEN 0 ELSE SUM(cents) / COUNT(*) END FROM visits GROUP BY site;

-- name: rounded-logarithms-and-powers
SELECT id, ROUND(LN(cents), 6), FLOOR(LOG10(cents)), ROUND(cents * POW(1.05, id), 2), EXP(id) > 20, CAST(LOG(3, id) AS DECIMAL(9,4)) FROM visits;

-- name: a-geometric-mean
SELECT site, ROUND(EXP(AVG(LN(cents))), 3) FROM visits GROUP BY site;

-- name: floats-characters-and-odbc-escapes
SELECT CAST(cents / 7 AS FLOAT), CAST(cents / 7 AS FLOAT) * 2, CONCAT('a', CHAR(32), id) AS r, {fn YEAR(noted)} AS y FROM visits WHERE noted > {d '2024-03-10'};

-- name: digits-that-text-gives-to-arithmetic
SELECT UNHEX(id + 30) - 0.50, '2024-01-31 13:05:09' - INTERVAL id YEAR - INTERVAL site YEAR FROM visits;

-- name: long-doubles-as-text
SELECT id * 1e-7 / 3, CONCAT(id * 1e-7 / 3), CAST(-id * 1e-4 / 7 AS CHAR), JSON_ARRAY(id * 1e-7 / 3) FROM visits;

-- name: a-list-of-exact-numbers-and-doubles
SELECT id, 123456789012345678.5 + id IN (123456789012345678.5 + site, page * 1e0) FROM visits;

-- name: an-ordered-view-in-another-order
SELECT * FROM ranked ORDER BY site DESC;

-- name: seconds-of-text-that-is-no-date
SELECT UNIX_TIMESTAMP(day) + 1, UNIX_TIMESTAMP(LEFT(day, 0)) + 1, UNIX_TIMESTAMP(CONCAT('2020-13-0', id)) + 1 FROM kinds WHERE id < 5;
