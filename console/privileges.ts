/** What an account may see and do, as the source says at this moment. */
import { escapeId } from 'mysql2';
import type { TableName } from '../sql/schema.js';
import { ROOT_ACCOUNT } from '../standalone/variables.js';
import type { Viewer } from './api.js';
import type { Answerer } from './parts.js';
import type { UserConnection } from './user-connection.js';

type Rights = Pick<Viewer, 'seesAll' | 'isAdministrator'>;

/** No quote can match, so no name can pass for a privilege. */
const GLOBAL_GRANT = /^GRANT ([A-Z_, ]+) ON \*\.\* TO /;
const ALL = 'ALL PRIVILEGES';

/** Standalone is asked nothing that needs an engine, since none may be awake. */
export async function accountOf(connection: UserConnection, answerer: Answerer): Promise<string> {
  if (!('backends' in answerer)) return ROOT_ACCOUNT;
  return (await connection.firstColumn('SELECT COALESCE(@@proxy_user, CURRENT_USER())'))[0]!;
}

/** The rights that the source itself asks for to list all connections, and to set a global variable. */
export async function rightsOf(connection: UserConnection): Promise<Rights> {
  const grants = await connection.firstColumn('SHOW GRANTS');
  const held = grants.flatMap((grant) => GLOBAL_GRANT.exec(grant)?.[1]!.split(/, ?/) ?? []);
  const holds = (...names: string[]): boolean => names.some((name) => held.includes(name));
  return { seesAll: holds(ALL, 'PROCESS'), isAdministrator: holds(ALL, 'SUPER', 'SYSTEM_VARIABLES_ADMIN') };
}

/** Those that SHOW TABLES lists. */
export async function visibleAmong<T extends TableName>(connection: UserConnection, tables: readonly T[]) {
  const namesByDatabase = new Map<string, Set<string>>();
  for (const database of new Set(tables.map((table) => table.database))) {
    // It fails where the account has no privilege at all.
    const names = await connection.firstColumn(`SHOW TABLES FROM ${escapeId(database, true)}`).catch(() => []);
    namesByDatabase.set(database, new Set(names));
  }
  return tables.filter(({ database, name }) => namesByDatabase.get(database)!.has(name));
}
