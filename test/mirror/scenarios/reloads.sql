-- What cannot be applied reloads the tables that it may have changed, and DDL that changes none reloads none.
CREATE TABLE a (id INT PRIMARY KEY, v INT DEFAULT 9);
CREATE TABLE b LIKE a;
INSERT INTO a VALUES (1, 1);
INSERT INTO b VALUES (2, 2);
-- check engine
CREATE TRIGGER copied AFTER INSERT ON a FOR EACH ROW INSERT INTO b VALUES (NEW.id, 0);
CREATE VIEW shown AS SELECT id FROM a;
ANALYZE TABLE a;
INSERT INTO a VALUES (3, 3);
-- check applied
SET binlog_format = 'STATEMENT';
INSERT INTO a VALUES (4, 4);
SET binlog_format = 'ROW';
-- check engine
SET binlog_row_image = 'MINIMAL';
INSERT INTO b (id) VALUES (5);
SET binlog_row_image = 'FULL';
-- check engine
DROP TRIGGER copied;
RENAME TABLE a TO spare, b TO a, spare TO b;
ALTER TABLE a ADD w INT DEFAULT 5 FIRST;
UPDATE a SET w = id;
-- check engine
/* no rows */ TRUNCATE b;
ALTER TABLE a RENAME TO c;
-- check engine
