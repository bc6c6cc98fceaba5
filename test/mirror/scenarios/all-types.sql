-- Values of every held type arrive through the binlog, and are found again by a table that has no key.
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE v (i MEDIUMINT, u BIGINT UNSIGNED, d DECIMAL(31,11), f FLOAT, g DOUBLE, b BIT(11), y YEAR, day DATE, at DATETIME(5), ts TIMESTAMP(2) NULL, t TIME(3), e ENUM('', 'ü'), s SET('p', 'q'), c CHAR(90) CHARSET utf8mb4, l VARCHAR(300) CHARSET latin1, z BINARY(4), x MEDIUMBLOB, j JSON, place POINT, n INT);
-- check engine
INSERT INTO v VALUES (-8388608, 18446744073709551615, -10000000000000000000.00000000001, 16777215, -1e-300, 1027, 0, '2021-02-30', '9999-12-31 23:59:59.99999', '2001-09-09 01:46:40.05', '-00:00:00.001', 'ü', 'q,p', 'é ', _latin1 X'8090FF', X'0100', X'00FB', '{"k": [1.0, 70000, null, "\\t"]}', POINT(1, 2), 1);
INSERT INTO v VALUES (7, 0, 0.5, 0.1, 0, 0, 1999, '0000-00-00', '0000-00-00', '0000-00-00', '838:59:59', '', '', '', '', '', '', '[]', NULL, 2);
INSERT INTO v (e, n) VALUES ('unknown', 3), (NULL, 4), (NULL, 4);
-- check applied
UPDATE v SET n = n + 10, d = -d, t = -t;
DELETE FROM v WHERE n = 14 LIMIT 1;
-- check applied
