import { decline } from '../errors.js';
import { Cursor } from './cursor.js';
import type { SyntaxOptions } from './options.js';
import { parseQueryExpression } from './queries.js';
import { setOfWords } from './reserved-words.js';
import type { Query } from './tree.js';

const OTHER_STATEMENTS = setOfWords(`
  ALTER ANALYZE BEGIN CALL CHECK CHECKSUM COMMIT CREATE DEALLOCATE DELETE DESC DESCRIBE DO DROP EXECUTE EXPLAIN FLUSH
  GRANT HANDLER HELP INSERT KILL LOAD LOCK OPTIMIZE PREPARE RELEASE RENAME REPAIR REPLACE RESET REVOKE ROLLBACK
  SAVEPOINT SET SHOW START TRUNCATE UNLOCK UPDATE USE XA`);

/** Reads one SELECT. Throws a `syntax` error for bad SQL, and declines good SQL that the tree cannot hold. */
export function parseQuery(sql: string, options: SyntaxOptions): Query {
  const cursor = new Cursor(sql, options);
  if (cursor.hasMode('ORACLE')) decline('sql_mode has ORACLE');
  if (OTHER_STATEMENTS.has(cursor.peek().key)) decline('the statement is not a SELECT');
  const query = parseQueryExpression(cursor);
  while (cursor.sees(';')) cursor.next();
  if (cursor.peek().kind !== 'end') cursor.fail();
  return query;
}
