import { hash } from 'node:crypto';
import { frameCommand } from '../mysql/payload.js';
import { Command } from '../mysql/protocol.js';
import type { Dialect, Session } from '../sql/session.js';
import { type Charset, findCharset } from '../sql/text/charset.js';
import type { ProxyConnection } from './connection.js';
import { readTable, valuesOf, valuesQuery } from './source-replies.js';

/** A source connection's variables. */
export interface SourceSession {
  readonly session: Session;
  /** Of the statements that the client sends. Undefined if we cannot read it. */
  readonly charset: Charset | undefined;
  /** Equal for two sessions that read a statement in the same way. It is short, being part of every shape's key. */
  readonly reading: string;
  /** What NOW() gave then, in microseconds since 1970. */
  readonly readAt: number;
  /** 0 is none. */
  readonly timeoutMs: number;
  readonly writeTimeoutSeconds: number;
  readonly readCommitted: boolean;
  /** Why the engine must not answer under these variables. */
  readonly obstacle: string | undefined;
}

/** The engine behaves as the source does only while these have these values. */
const ASSUMED = [
  ['sql_auto_is_null', '=', '0'],
  ['sql_big_selects', '=', '1'],
  ['max_sort_length', '>=', '1024'],
  // Otherwise the mirror misses the connection's own writes.
  ['sql_log_bin', '=', '1'],
] as const;

const queries = new Map<string, Buffer>();

/** The command whose reply `readSession` reads. */
export function sessionQuery({ flavor, version }: Dialect): Buffer {
  const isolation = flavor === 'mariadb' && version < 110100 ? '@@tx_isolation' : '@@transaction_isolation';
  const key = flavor + isolation;
  if (!queries.has(key)) {
    const values = [
      'DATABASE()',
      '@@sql_mode',
      '@@character_set_client',
      '@@collation_connection',
      '@@div_precision_increment',
      '@@character_set_results',
      '@@sql_select_limit',
      flavor === 'mariadb' ? 'CEILING(@@max_statement_time * 1000)' : '@@max_execution_time',
      isolation,
      '@@time_zone',
      '@@system_time_zone',
      '@@group_concat_max_len',
      '@@lc_time_names',
      '@@default_week_format',
      'CAST(ROUND(@@timestamp * 1000000) AS SIGNED)',
      '@@net_write_timeout',
      "INSTR(@@optimizer_switch, 'derived_merge=off')",
      ...ASSUMED.map((test) => `@@${test.join(' ')}`),
    ];
    queries.set(key, frameCommand(Command.query, Buffer.from(valuesQuery(values))));
  }
  return queries.get(key)!;
}

function sessionOf(dialect: Dialect, values: readonly (string | undefined)[], zones: Session['zones']): SourceSession {
  const [database, sqlMode = '', client = '', collationConnection = '', increment, ...more] = values;
  const [results, limit, timeoutMs, isolation, timeZone = '', systemTimeZone = '', ...rest] = more;
  const [groupConcatMaxLength, lcTimeNames = '', defaultWeekFormat, readAt, writeTimeout, mergesNothing, ...assumed] =
    rest;
  const unusual = ASSUMED.find((_, i) => assumed[i] !== '1');
  return {
    session: {
      dialect,
      database: database ?? null,
      sqlMode,
      collationConnection,
      // NULL, like binary, asks for no conversion.
      resultCharset: results ?? 'binary',
      divPrecisionIncrement: Number(increment),
      timeZone,
      systemTimeZone,
      zones,
      groupConcatMaxLength: Number(groupConcatMaxLength),
      lcTimeNames,
      defaultWeekFormat: Number(defaultWeekFormat),
      storesDerivedTables: mergesNothing !== '0',
      selectLimit: Number.isSafeInteger(Number(limit)) ? Number(limit) : null,
    },
    charset: findCharset(client),
    reading: hash('sha256', JSON.stringify([database, sqlMode, client, collationConnection, timeZone]), 'base64'),
    readAt: Number(readAt),
    timeoutMs: Number(timeoutMs),
    writeTimeoutSeconds: Number(writeTimeout),
    readCommitted: isolation === 'READ-COMMITTED',
    obstacle:
      isolation === 'READ-UNCOMMITTED'
        ? 'the isolation level is READ UNCOMMITTED'
        : unusual && `${unusual[0]} is not ${unusual[2]}${unusual[1] === '>=' ? ' or more' : ''}`,
  };
}

export async function readSession(connection: ProxyConnection): Promise<SourceSession | undefined> {
  const { state, login } = connection;
  const values = valuesOf(await readTable(connection));
  state.session = values && sessionOf(login.dialect, values, state.zones);
  state.sessionIsStale = !state.session;
  state.sessionIsExact = !state.sessionIsStale;
  return state.session;
}

export function refreshSession(connection: ProxyConnection): Promise<SourceSession | undefined> {
  connection.source.write(sessionQuery(connection.login.dialect));
  return readSession(connection);
}
