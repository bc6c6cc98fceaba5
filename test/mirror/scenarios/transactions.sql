-- Only what commits is applied, whether it is small, prepared first, partly undone, or too large to hold.
CREATE TABLE t (id INT PRIMARY KEY, pad MEDIUMTEXT);
INSERT INTO t VALUES (1, 'one'), (2, 'two');
-- check engine
XA START 'kept';
UPDATE t SET id = 3 WHERE id = 1;
XA END 'kept';
XA PREPARE 'kept';
-- check applied
XA COMMIT 'kept';
XA START 'undone';
DELETE FROM t;
XA END 'undone';
XA PREPARE 'undone';
XA ROLLBACK 'undone';
FLUSH BINARY LOGS;
BEGIN;
INSERT INTO t VALUES (4, 'four');
SAVEPOINT Here;
DELETE FROM t WHERE id = 2;
CREATE TEMPORARY TABLE scratch (id INT);
ROLLBACK TO HERE;
COMMIT;
-- check applied
BEGIN;
UPDATE t SET pad = REPEAT('x', 2000000);
UPDATE t SET pad = LENGTH(pad) + id;
COMMIT;
-- check applied
