import type { TableName } from '../sql/schema.js';
import type { Dialect } from '../sql/session.js';
import { TokenReader } from './token-reader.js';

export type Action = 'cascade' | 'setNull';

/** A foreign key through which a change to the parent changes the child, with nothing about that in the binlog. */
export interface ForeignKey {
  readonly columns: readonly string[];
  readonly parent: TableName;
  readonly parentColumns: readonly string[];
  readonly onDelete?: Action;
  readonly onUpdate?: Action;
}

/** From SHOW CREATE TABLE, since MariaDB's catalog hides the actions from an account that may only SELECT. */
export function readForeignKeys(createTable: string, database: string, dialect: Dialect): ForeignKey[] {
  if (!createTable.includes('FOREIGN KEY')) return [];
  const tokens = new TokenReader(createTable, { sqlMode: '', dialect });
  const keys: ForeignKey[] = [];
  while (tokens.seek('FOREIGN')) {
    tokens.accept('KEY');
    const columns = tokens.nameList();
    tokens.accept('REFERENCES');
    const parent = tokens.table(database);
    const parentColumns = tokens.nameList();
    const actions: { onDelete?: Action; onUpdate?: Action } = {};
    while (tokens.accept('ON')) {
      const event = tokens.next().key === 'DELETE' ? 'onDelete' : 'onUpdate';
      if (tokens.accept('CASCADE')) actions[event] = 'cascade';
      else if (tokens.accept('SET') && tokens.accept('NULL')) actions[event] = 'setNull';
      else tokens.skipAll('RESTRICT', 'NO', 'ACTION', 'DEFAULT');
    }
    if (actions.onDelete ?? actions.onUpdate) keys.push({ columns, parent, parentColumns, ...actions });
  }
  return keys;
}
