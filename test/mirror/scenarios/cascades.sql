-- Deletes act through several levels, back on their own table, and by collation, all without a reload.
CREATE TABLE team (code VARCHAR(8) COLLATE utf8mb4_general_ci PRIMARY KEY, size INT);
CREATE TABLE member (id INT PRIMARY KEY, team VARCHAR(9) COLLATE utf8mb4_general_ci, boss INT, FOREIGN KEY (team) REFERENCES team (code) ON DELETE CASCADE ON UPDATE CASCADE, FOREIGN KEY (boss) REFERENCES member (id) ON DELETE CASCADE);
CREATE TABLE badge (owner INT, label CHAR(3), FOREIGN KEY (owner) REFERENCES member (id) ON DELETE SET NULL);
INSERT INTO team VALUES ('red', 0), ('blue', 0), ('green', 0), ('grey', 0);
INSERT INTO member VALUES (1, 'RED', NULL), (2, 'blue', 1), (3, NULL, 2), (4, 'blue', NULL), (5, 'green', NULL), (6, 'grey', NULL);
INSERT INTO badge VALUES (3, 'a'), (3, 'a'), (4, 'b'), (NULL, 'c'), (5, 'd');
-- check engine
UPDATE team SET size = 1;
DELETE FROM team WHERE code = 'red';
-- check applied
SET foreign_key_checks = 0;
DELETE FROM team WHERE code = 'green';
SET foreign_key_checks = 1;
REPLACE INTO team VALUES ('blue', 2);
DELETE FROM badge WHERE label = 'a' LIMIT 1;
-- check applied
UPDATE team SET code = 'gray' WHERE code = 'grey';
-- check engine
RENAME TABLE team TO squad;
-- check engine
DELETE FROM squad;
-- check applied
