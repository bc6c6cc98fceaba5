import { MyriadError } from '../../sql/errors.js';
import { parseName } from '../../sql/syntax/names.js';
import { databaseCreation } from '../catalog/contents.js';
import { expectEnd, parseString, seesEnd, unsupported } from '../grammar.js';
import type { Statement } from '../session.js';
import { parseCollationClause } from './column-definition.js';
import { checkName, DEFAULT_COLLATION } from './owned-table.js';

export async function createDatabase({ session, cursor, client }: Statement): Promise<void> {
  const ifNotExists = cursor.accept('IF', 'NOT', 'EXISTS');
  const name = checkName('database', parseName(cursor));
  let collation = DEFAULT_COLLATION;
  while (!seesEnd(cursor)) {
    cursor.accept('DEFAULT');
    if (!cursor.accept('ENCRYPTION', '=')) collation = parseCollationClause(cursor) ?? cursor.fail();
    else if (parseString(cursor).toUpperCase() !== 'N') unsupported('encryption');
  }
  expectEnd(cursor);
  await session.endpoint.catalog.define([name], (contents) => {
    if (!contents.findDatabase(name)) return databaseCreation(name, collation);
    if (ifNotExists) return [];
    throw new MyriadError('databaseExists', `Can't create database '${name}'; database exists`);
  });
  client.ok();
}

export async function dropDatabase({ session, cursor, client }: Statement): Promise<void> {
  const ifExists = cursor.accept('IF', 'EXISTS');
  const name = parseName(cursor);
  expectEnd(cursor);
  await session.endpoint.catalog.define([name], (contents) =>
    ifExists && !contents.findDatabase(name) ? [] : [{ kind: 'dropDatabase', database: contents.database(name).name }],
  );
  if (session.database === name) session.database = null;
  client.ok();
}
