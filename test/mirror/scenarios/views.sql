-- Views answer with the literals that their makers wrote, in whatever character set.
CREATE TABLE t (id INT PRIMARY KEY, word VARCHAR(10)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO t VALUES (1, '😀'), (2, '?'), (3, '????'), (4, 'é'), (5, 'a''\\b');
CREATE VIEW emoji AS SELECT id, '😀?' AS mark FROM t WHERE word IN ('😀', 'é', 'a''\\b');
CREATE VIEW question AS SELECT id FROM t WHERE word = '?' WITH CHECK OPTION;
CREATE VIEW introduced AS SELECT id, _binary'a' = 'A' AS same, CONCAT(id, _utf8mb3' ', N'x') AS joined FROM t;
CREATE VIEW `AS` (`VIEW`, `AS`) AS SELECT id, mark FROM emoji;
SET NAMES latin1;
CREATE VIEW in_latin1 AS SELECT id, 'é?' AS text, 'a' = 'A ' AS same FROM t;
SET NAMES utf8mb4;
-- check engine
CREATE VIEW bytes AS SELECT id, HEX(_binary 0xff) AS a, HEX(_latin1 0xe9) AS b FROM t;
CREATE VIEW misread AS SELECT id, _latin1'é' AS a, HEX(_utf16'ab') AS b FROM t;
-- check
