import { expectEnd, parseTableName, unsupported } from '../grammar.js';
import type { Statement } from '../session.js';

/** If one of the tables is missing, none is dropped. */
export async function dropTable({ session, cursor, client }: Statement): Promise<void> {
  const ifExists = cursor.accept('IF', 'EXISTS');
  const names = cursor.list(() => parseTableName(cursor, session.database));
  cursor.acceptAny('RESTRICT', 'CASCADE');
  expectEnd(cursor);
  await session.endpoint.catalog.define(
    names.map(({ database }) => database),
    (contents) => {
      const tables = names.flatMap((name) => (ifExists ? contents.find(name) : contents.table(name)) ?? []);
      return [...new Set(tables)].map(({ schema: { database, name } }) => ({
        kind: 'dropTable',
        table: { database, name },
      }));
    },
  );
  client.ok();
}

export async function truncateTable({ session, cursor, client }: Statement): Promise<void> {
  cursor.accept('TABLE');
  const table = parseTableName(cursor, session.database);
  expectEnd(cursor);
  await session.endpoint.catalog.define([table.database], (contents) => {
    const schema = { ...contents.table(table).schema, firstAutoIncrement: undefined };
    return [
      { kind: 'dropTable', table },
      { kind: 'createTable', schema },
    ];
  });
  client.ok();
}

/** Only what a dump says around its rows. There are no secondary indexes to turn off. */
export async function alterTable({ session, cursor, client }: Statement): Promise<void> {
  const name = parseTableName(cursor, session.database);
  if (!cursor.accept('DISABLE', 'KEYS') && !cursor.accept('ENABLE', 'KEYS')) unsupported('ALTER TABLE');
  expectEnd(cursor);
  (await session.endpoint.catalog.read()).table(name);
  client.ok();
}
