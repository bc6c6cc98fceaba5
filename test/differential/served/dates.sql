-- The engine must serve each of these, with the source's answer.
-- name: odd-dates-that-a-filter-drops
SELECT moment, leap, COUNT(*) FROM undated WHERE id <> 2 GROUP BY moment, leap;
SELECT leap FROM undated WHERE id < (SELECT MIN(id) + 1 FROM visits) UNION SELECT day FROM undated;

-- name: odd-dates-that-only-a-filter-reads
SELECT id % 2, COUNT(*) FROM undated WHERE leap > '2021-01-01' GROUP BY 1;

-- name: odd-dates-in-running-totals
SELECT MIN(day), MAX(moment), COUNT(moment), SUM(moment) FROM undated;

-- name: zero-dates
SELECT id, UNIX_TIMESTAMP(day), UNIX_TIMESTAMP(moment), TIMEDIFF(moment, TIMESTAMP '2020-03-01 00:00:00') FROM undated;
SELECT id, TIMESTAMP(day, '10:00:00'), TIMEDIFF(TIMESTAMP(day), TIMESTAMP '2024-01-02 00:00:00') FROM undated;
SELECT id, CAST(ts AS DATETIME), CAST(ts AS DATETIME(1)), TIMEDIFF(ts, ts) FROM kinds;

-- name: ends-of-unix-time
SELECT id, UNIX_TIMESTAMP(noted), CONVERT_TZ(TIMESTAMP '1969-12-31 23:59:58.5' + INTERVAL id SECOND, '+00:00', '+01:00') FROM visits;
SELECT id, CAST(UNIX_TIMESTAMP(ts) AS SIGNED) FROM kinds WHERE id = 1;

-- name: constants-with-zones
SELECT id FROM visits WHERE noted >= '2024-03-10T03:00:00.000Z' AND seen BETWEEN '2024/01/01' AND '2024-11-03T09:10:00Z';
SELECT id, DATEDIFF(noted, '2024-03-10T23:00:00.000Z'), '2024-03-10T23:00:00Z' + INTERVAL id DAY FROM visits WHERE id < 4;

-- name: short-times-of-day
SELECT id, TIME(noted) BETWEEN '9:00' AND '17:30', TIME(noted) <= '03:00', '01:30' < TIME(seen) FROM visits;

-- name: text-that-is-no-date
SELECT id, DATE(word), YEAR(word), word + INTERVAL 1 DAY, TIME(word), STR_TO_DATE(day, '%d.%m.%Y') FROM kinds WHERE id IN (2, 4);
SELECT id, DATE(lat), CAST(lat AS DATETIME), TIME(day), STR_TO_DATE(day, '%Y-%m-%d') FROM kinds WHERE id = 3;
SELECT id, DATE(CONCAT('12/', id, '/2024')), STR_TO_DATE(CONCAT('2024-', id + 9, '-01'), '%Y-%m-%d') FROM visits;

-- name: digits-of-a-time-from-text
SELECT id, JSON_ARRAYAGG(TIME('2024-01-31 13:05:09' - INTERVAL site DAY)) FROM visits GROUP BY id;
SELECT id, TIME(DATE_FORMAT(noted, '%T')), TIME_TO_SEC(DATE_FORMAT(noted, '%T')) FROM visits;

-- name: integers-as-dates-and-times
SELECT id, DATE(240220 + id), YEAR(id), CAST(991231235955 + id AS DATETIME), TIME(cents), CAST(cents * 100 AS TIME) FROM visits;

-- name: standard-formats
SELECT id, DATE_FORMAT(noted, GET_FORMAT(DATE, 'USA')), DATE_FORMAT(noted, GET_FORMAT(TIMESTAMP, 'eur')), GET_FORMAT(TIME, 'INTERNAL') FROM visits;

-- name: times-made-with-fractions
SELECT id, MAKETIME(site - 2, id, 1.5), MAKETIME(id, 0, cents * 0.25) FROM visits;

-- name: names-of-months-and-days
SET lc_time_names = 'en_GB';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'de_DE';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'de_CH';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'es_ES';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'es_MX';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'es_AR';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'es_CO';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'fr_FR';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'fr_CA';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'it_IT';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'nl_NL';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'pl_PL';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'pt_BR';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'pt_PT';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'ru_RU';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'tr_TR';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'ja_JP';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'ko_KR';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SET lc_time_names = 'zh_CN';
SELECT DATE_FORMAT(DATE '2024-01-01' + INTERVAL code * 31 DAY, '%M %b %W %a') FROM letters WHERE code < 12;
SELECT id, MONTHNAME(noted), DAYNAME(noted) FROM visits;
SET lc_time_names = 'en_US';

-- name: dates-beside-text-in-greatest
SELECT id, GREATEST(COALESCE(DATE(placed), '1970-01-01'), DATE '2024-01-15') FROM orders;
SELECT id, LEAST(seen, '2024-06-30') FROM visits WHERE id < 3;
-- name: long-times-with-fractions
SELECT id, TIMEDIFF(CAST(noted AS DATETIME(3)), '2020-01-01 00:00:00'), SEC_TO_TIME(cents * 100000.5) FROM visits;
-- name: seconds-in-text
SELECT id, FROM_UNIXTIME(CONCAT(1700000000 + cents), '%Y-%m-%d %T') FROM visits;
-- name: date-compared-with-zero
SET sql_mode = '';
SELECT id, day = 0, day > 0 FROM undated;
SET sql_mode = DEFAULT;
