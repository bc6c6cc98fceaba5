SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00';
CREATE TABLE kinds (
  id INT PRIMARY KEY, f FLOAT, fixed DOUBLE(8,2), price DECIMAL(7,2) ZEROFILL, ts TIMESTAMP(3) NULL, t TIME(2), y YEAR,
  e ENUM('b', '', 'it''s', 'a\\b', 'É'), s SET('x', 'y', 'z'), flags BIT(12), doc JSON,
  word VARCHAR(20), lat VARCHAR(20) CHARACTER SET latin1, day VARCHAR(30));
INSERT INTO kinds VALUES
  (1, 1234565, 0.125, 1.5, '2024-03-01 00:30:00.25', '-100:00:00.5', 2024, 'b', 'z,x', 2049, '{"a": {"b": [1, 2.50]}, "k": "é"}', 'Été', 'Été', '2024-02-29'),
  (2, 0.1, -2.5, 0, '0000-00-00', '00:00:01', 0, '', '', 0, '{"a": 7, "k": "q\\"r"}', 'straße', 'ß', '2023-12-31 23:59:59'),
  (3, 3e38, 100, 99999.99, '1999-12-31 23:00:00', '838:00:00', 1969, 'unknown', 'y', 65, '[]', ' 12.5x', '12', 'never'),
  (4, NULL, NULL, NULL, NULL, NULL, NULL, 'a\\b', NULL, NULL, NULL, NULL, NULL, NULL),
  (5, -1e-7, 0, 12, '2024-02-29 18:29:59.999', '12:00:00', 2000, 'it''s', 'x,y,z', 4095, '{"k": "x"}', 'İıµ', '€', '24/1/2');
CREATE TABLE letters (code INT PRIMARY KEY, letter VARCHAR(1), lat VARCHAR(1) CHARACTER SET latin1);
INSERT INTO letters
  WITH RECURSIVE n AS (SELECT 0 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 127)
  SELECT a.i * 128 + b.i, CHAR(a.i * 128 + b.i USING utf32), CONVERT(CHAR(a.i * 128 + b.i USING utf32) USING latin1) FROM n a, n b WHERE a.i < 64
;
CREATE TABLE visits (id INT PRIMARY KEY, site TINYINT NOT NULL, page INT, cents INT NOT NULL, seen TIMESTAMP(1) NULL, noted DATETIME, KEY (seen));
CREATE TABLE undated (id INT PRIMARY KEY, day DATE, moment DATETIME, leap DATE);
INSERT INTO undated VALUES (1, '0000-00-00', NULL, NULL), (2, '2024-01-01', '2020-03-00', '2021-02-29');
CREATE TABLE tolls (id INT PRIMARY KEY, band INT AS (id % 2) STORED, KEY (band));
INSERT INTO tolls (id) VALUES (1), (3), (5), (8);
CREATE VIEW ranked AS SELECT site, SUM(cents) AS cents FROM visits GROUP BY site ORDER BY 2;
CREATE VIEW dearest AS SELECT id, site, cents FROM visits ORDER BY cents DESC;
CREATE TABLE orders (
  id INT PRIMARY KEY, price DECIMAL(8,2), qty INT, buyer VARCHAR(20), placed DATETIME, paid TIMESTAMP NULL, doc JSON,
  total DECIMAL(12,2) AS (price * qty), third DECIMAL(10,3) AS (price / 3), whole INT AS (total), half DECIMAL(8,2) AS (qty / 2),
  shout VARCHAR(30) CHARACTER SET latin1 AS (CONCAT(UPPER(buyer), '!', id)), initials CHAR(3) AS (LEFT(buyer, 3)) COMMENT 'it''s short',
  day DATE AS (DATE(placed)), yr SMALLINT AS (YEAR(placed)), due DATETIME AS (placed + INTERVAL 30 DAY), paid_day DATE AS (DATE(paid)),
  size VARCHAR(5) AS (CASE WHEN qty > 2 THEN 'large' ELSE 'small' END), is_free TINYINT(1) AS (price = 0) INVISIBLE,
  kind VARCHAR(10) AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.k'))), KEY (yr));
INSERT INTO orders (id, price, qty, buyer, placed, paid, doc) VALUES
  (1, 19.99, 3, 'Zoé', '2024-02-29 23:00:00', '2024-03-01', '{"k": "web"}'), (2, 0.5, -1, 'Al Bo', '2023-12-31', NULL, '{"k": "Web"}'),
  (3, NULL, 2, NULL, NULL, NULL, NULL), (4, 0, NULL, '', '2024-01-01', NULL, '{}'), (5, 2.5, 1, 'al', '2024-02-29', NULL, '{"k": 7}');
INSERT INTO visits VALUES
  (1, 1, 1, 150, '2024-03-10 09:59:59.9', '2024-03-10 01:59:59'), (2, 1, 1, 275, '2024-03-10 10:00:00', '2024-03-10 03:00:00'),
  (3, 1, NULL, 1, '2024-11-03 08:30:00', '2024-11-03 01:30:00'), (4, 2, NULL, 0, '2024-11-03 09:10:00', '1960-01-01'),
  (5, 2, 3, -20, '2024-11-03 10:00:00', '9999-12-31'), (6, 3, 3, 99, NULL, NULL);
CREATE ALGORITHM = TEMPTABLE VIEW sevenths AS SELECT id, cents / 7 AS part FROM visits;
CREATE VIEW neighbours AS SELECT id, cents / 7 AS part, (SELECT MAX(id) FROM tolls t WHERE t.id < v.id) AS toll FROM visits v;
CREATE VIEW labelled AS SELECT id, IF(id > 2, 'old', 'new') AS age, MONTHNAME(noted) AS month FROM visits;
-- MySQL cannot show this one in another collation.
CREATE VIEW unshown AS SELECT HEX(id) LIKE 'a%' AS x FROM visits;
CREATE TABLE stamps (at DATETIME);
INSERT INTO stamps SELECT '2021-01-01' FROM letters, (SELECT 1 UNION SELECT 2 UNION SELECT 3) copies;
INSERT INTO stamps VALUES ('2021-02-30'), ('2021-02-31');
CREATE TABLE fares (id INT PRIMARY KEY, f FLOAT(7,2), indexed FLOAT(7,2), d DOUBLE(9,2), code BINARY(4), KEY (indexed));
INSERT INTO fares VALUES (1, 19.99, 19.99, 19.99, 'abcd'), (2, 0.5, 0.5, 0.5, NULL);
CREATE TABLE essays (id INT PRIMARY KEY, body TEXT COLLATE utf8mb4_unicode_ci);
INSERT INTO essays VALUES (1, CONCAT(REPEAT('x', 1100), 'b')), (2, CONCAT(REPEAT('x', 1100), 'a')), (3, 'short');
CREATE TABLE spellings (
  id INT PRIMARY KEY, word VARCHAR(9) COLLATE utf8mb4_unicode_ci NOT NULL, whole VARCHAR(9) COLLATE utf8mb4_unicode_ci, UNIQUE (word(2)));
INSERT INTO spellings VALUES (1, 'ßb', 'ßb'), (2, 'ssb', 'ssb'), (3, 'abc', 'ABC'), (4, 'x', NULL);
CREATE TABLE tickets (
  id INT UNSIGNED PRIMARY KEY, state ENUM('open', 'closed'), due DATE, season YEAR,
  title VARCHAR(9) COLLATE utf8mb4_unicode_ci DEFAULT 'é😀', doc JSON, place POINT,
  channel VARCHAR(9) AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.channel'))) STORED,
  due_year INT AS (YEAR(due)) STORED, KEY (state), KEY (title), KEY (due), KEY (season), KEY (channel), KEY (due_year));
INSERT INTO tickets (id, state, due, doc) VALUES (1, 'open', '2024-03-10', '{"channel": "web"}'), (2, 'closed', NULL, '{"channel": "WEB"}')
