import type { Dialect } from '../sql/session.js';
import type { Row, SourceConnection } from './source.js';

/** What cannot change while the source keeps running. */
export interface ServerSettings {
  readonly mariadb: boolean;
  readonly dialect: Dialect;
  /** The server id, and MySQL's UUID or the time at which MariaDB started. */
  readonly identity: string;
  readonly caseSensitiveNames: boolean;
  readonly binlog: boolean;
  readonly logsReplicatedWrites: boolean;
  readonly galera: boolean;
}

const VARIABLES = `SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'server_id', 'server_uuid',
  'lower_case_table_names', 'log_bin', 'log_slave_updates', 'log_replica_updates', 'wsrep_on')`;

// MariaDB has no server_uuid. Both terms count from the start of the statement, so their difference is constant.
const MARIADB_START_TIME = `SELECT UNIX_TIMESTAMP() - VARIABLE_VALUE AS started
  FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'UPTIME'`;

export async function readServerSettings(connection: SourceConnection): Promise<ServerSettings> {
  const variables = valuesByName(await connection.query(VARIABLES));
  const version = variables.get('version')!;
  const mariadb = version.includes('MariaDB');
  const [major = 0, minor = 0, patch = 0] = version.split('.').map((part) => parseInt(part, 10));
  const life = mariadb ? (await connection.query(MARIADB_START_TIME))[0]!.started : variables.get('server_uuid');
  return {
    mariadb,
    dialect: { flavor: mariadb ? 'mariadb' : 'mysql', version: major * 10_000 + minor * 100 + patch },
    identity: `${variables.get('server_id')}/${life}`,
    caseSensitiveNames: variables.get('lower_case_table_names') === '0',
    binlog: variables.get('log_bin') === 'ON',
    logsReplicatedWrites: (variables.get('log_replica_updates') ?? variables.get('log_slave_updates')) === 'ON',
    galera: variables.get('wsrep_on') === 'ON',
  };
}

/** Whether an identity from earlier may be this server's. */
export function isSameServer(earlier: string, { identity, mariadb }: ServerSettings): boolean {
  return mariadb ? parseInt(earlier, 10) === parseInt(identity, 10) : earlier === identity;
}

/** The rows of SHOW VARIABLES or SHOW STATUS, by lower-case name. Other rows are skipped. */
export function valuesByName(rows: readonly Row[]): Map<string, string> {
  return new Map(rows.flatMap(({ Variable_name: name, Value }) => (name ? [[name.toLowerCase(), Value ?? '']] : [])));
}
