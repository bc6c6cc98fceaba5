import type { TableName } from '../../sql/schema.js';
import type { Dialect } from '../../sql/session.js';
import { TokenReader } from '../token-reader.js';
import { Inexact } from './events.js';
import type { LoggedQuery } from './query.js';

/** What has changed in a way that the log does not spell out. */
export type Effect =
  | { readonly kind: 'tables'; readonly tables: readonly TableName[]; readonly reason: string }
  | { readonly kind: 'database'; readonly database: string }
  | { readonly kind: 'everything'; readonly reason: string };

export type Control =
  | { readonly kind: 'none' | 'begin' | 'commit' | 'rollback' }
  | { readonly kind: 'savepoint' | 'rollbackTo'; readonly name: string }
  | { readonly kind: 'xaStart' | 'xaEnd' | 'xaCommit' | 'xaRollback'; readonly xid: string };

const NONE: Control = { kind: 'none' };
const AS_TEXT = 'a change was logged as a statement (binlog_format is not ROW)';
export const STATEMENT_FORMAT: Effect = { kind: 'everything', reason: AS_TEXT };

const XA_KINDS = { START: 'xaStart', END: 'xaEnd', COMMIT: 'xaCommit', ROLLBACK: 'xaRollback' } as const;
const HARMLESS_VERBS = ['GRANT', 'REVOKE', 'FLUSH', 'OPTIMIZE', 'RELEASE', 'INSTALL', 'UNINSTALL'];
const TABLE_OBJECTS = ['TABLE', 'TABLES', 'VIEW', 'SEQUENCE'];
const HARMLESS_OBJECTS = 'USER ROLE PROCEDURE FUNCTION PACKAGE TRIGGER EVENT SERVER TABLESPACE INSTANCE'.split(' ');
const OBJECTS = [...TABLE_OBJECTS, ...HARMLESS_OBJECTS, 'INDEX', 'DATABASE', 'SCHEMA', 'TEMPORARY'];

/** Whatever is not known to be narrower may have changed everything, through a trigger, a view or a function. */
export function judgeStatement(query: LoggedQuery, dialect: Dialect): Control | Effect {
  try {
    const verdict = judge(new TokenReader(query.sql, { sqlMode: query.sqlMode, dialect }), query.database);
    if (query.namesAreExact || (verdict.kind !== 'tables' && verdict.kind !== 'database')) return verdict;
    return { kind: 'everything', reason: 'DDL was logged in a character set other than UTF-8' };
  } catch (thrown) {
    if (!(thrown instanceof Inexact)) throw thrown;
    return { kind: 'everything', reason: thrown.message };
  }
}

function judge(tokens: TokenReader, database: string): Control | Effect {
  const { key: verb, kind } = tokens.next();
  if (kind === 'end' || HARMLESS_VERBS.includes(verb)) return NONE;
  switch (verb) {
    case 'BEGIN':
      return { kind: 'begin' };
    case 'COMMIT':
      return { kind: 'commit' };
    case 'SAVEPOINT':
      return { kind: 'savepoint', name: tokens.name() };
    case 'ROLLBACK':
      return tokens.accept('TO') ? { kind: 'rollbackTo', name: tokens.name() } : { kind: 'rollback' };
    case 'ANALYZE':
      // MariaDB's ANALYZE UPDATE does the update.
      return tokens.accept('TABLE', 'TABLES') ? NONE : STATEMENT_FORMAT;
    case 'XA':
      return judgeXa(tokens);
    case 'SET':
      if (tokens.accept('PASSWORD', 'DEFAULT')) return NONE;
      return tokens.accept('STATEMENT') && tokens.seek('FOR') ? judge(tokens, database) : STATEMENT_FORMAT;
    case 'TRUNCATE':
      tokens.accept('TABLE');
      return changed(verb, [tokens.table(database)]);
    case 'CREATE':
    case 'ALTER':
    case 'DROP':
    case 'RENAME':
    case 'REPAIR':
      return judgeDefinition(verb, tokens, database);
    default:
      return STATEMENT_FORMAT;
  }
}

/** The source spells an id as `X'61',X'',1`. */
function judgeXa(tokens: TokenReader): Control | Effect {
  const kind = XA_KINDS[tokens.next().key as keyof typeof XA_KINDS] as
    (typeof XA_KINDS)[keyof typeof XA_KINDS] | undefined;
  const parts = [];
  do parts.push(tokens.next().value.toLowerCase());
  while (tokens.accept(','));
  return kind ? { kind, xid: parts.join() } : STATEMENT_FORMAT;
}

function judgeDefinition(verb: string, tokens: TokenReader, database: string): Control | Effect {
  const object = tokens.seek(...OBJECTS);
  if (object === undefined) return { kind: 'everything', reason: `an unknown kind of ${verb} was logged` };
  if (HARMLESS_OBJECTS.includes(object)) return NONE;
  if (object === 'TEMPORARY') return tokens.seek('SELECT') ? STATEMENT_FORMAT : NONE;
  if (object === 'INDEX') tokens.seek('ON');
  tokens.skipAll('IF', 'NOT', 'EXISTS');
  if (object === 'DATABASE' || object === 'SCHEMA') {
    return verb === 'ALTER' ? NONE : { kind: 'database', database: tokens.name() };
  }
  const first = tokens.table(database);
  const tables = [first];
  if (verb === 'CREATE') {
    if (object === 'TABLE' && tokens.seek('SELECT')) return STATEMENT_FORMAT;
  } else if (verb === 'ALTER') {
    // A new name, or the other side of an exchange of partitions.
    while (object === 'TABLE' && tokens.seek('RENAME', 'TABLE')) {
      if (tokens.accept('COLUMN', 'INDEX', 'KEY')) continue;
      tokens.accept('TO', 'AS', '=');
      const other = tokens.table('');
      tables.push(
        ...(other.database ? [other] : [first.database, database].map((each) => ({ ...other, database: each }))),
      );
    }
  } else if (object !== 'INDEX') {
    while (tokens.seek(',', 'TO')) tables.push(tokens.table(database));
  }
  return changed(`${verb} ${object}`, tables);
}

function changed(statement: string, tables: readonly TableName[]): Effect {
  return { kind: 'tables', tables, reason: `${statement} has changed it` };
}
