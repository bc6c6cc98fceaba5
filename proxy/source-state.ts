import { Command, Status } from '../mysql/protocol.js';
import type { Dialect } from '../sql/session.js';
import type { SyntaxOptions } from '../sql/syntax/options.js';
import type { SourceSession } from './source-session.js';

/** Statements that may change the database, the character sets or the SQL mode, directly or through others. */
const CHANGES_SESSION = new Set(['USE', 'CALL', 'EXECUTE', 'DROP']);
const SETS_SESSION = /\b(?:names|char|collation|sql_mode|div_precision)/i;
/** Without SESSION, these hold for the next transaction only, and no variable shows them. */
const SETS_NEXT_TRANSACTION = /\bset\s+transaction\b|@@(?:tx|transaction)_isolation\s*:?=/i;

/** What we know of a source connection from watching it. The rest is read from it before each offloaded query. */
export class SourceState {
  /** As last read. That is good enough for routing, but never for answering. */
  session: SourceSession | undefined;
  sessionIsStale = true;
  /** Tables that no temporary table hides. Any statement may create one, through a stored program or a trigger. */
  readonly unshadowed = new Set<string>();
  /** The last statement's packets if the engine answered it, so that the source has not seen it. */
  offloaded: Buffer | undefined;

  private tablesLocked = false;
  private nextTransactionIsSet = false;

  constructor(
    private readonly dialect: Dialect,
    public status: number,
  ) {}

  /** Enough to find a statement's keywords. */
  get syntax(): SyntaxOptions {
    if (this.session && !this.sessionIsStale) return this.session.session;
    return { dialect: this.dialect, sqlMode: this.status & Status.noBackslashEscapes ? 'NO_BACKSLASH_ESCAPES' : '' };
  }

  /** Why this connection's queries must stay on the source for now. */
  get obstacle(): string | undefined {
    if (!(this.status & Status.autocommit)) return 'autocommit is off';
    if (this.status & Status.inTransaction) return 'the connection is in a transaction';
    if (this.tablesLocked) return 'the connection holds LOCK TABLES';
    return this.nextTransactionIsSet ? 'SET TRANSACTION applies to this statement' : undefined;
  }

  afterRelay(command: number, status: number | undefined): void {
    this.status = status ?? this.status;
    if (this.status & Status.inTransaction) this.nextTransactionIsSet = false;
    if (command !== Command.ping && this.unshadowed.size > 0) this.unshadowed.clear();
    if (command === Command.query || command === Command.execute) this.offloaded = undefined;
  }

  /** A statement that may have failed can only restrict. */
  afterStatement(keyword: string, sql: string, succeeded: boolean): void {
    if (CHANGES_SESSION.has(keyword) || (keyword === 'SET' && SETS_SESSION.test(sql))) this.sessionIsStale = true;
    if (keyword === 'SET' && SETS_NEXT_TRANSACTION.test(sql)) this.nextTransactionIsSet = true;
    if (keyword === 'LOCK') this.tablesLocked = true;
    if (!succeeded) return;
    if (keyword === 'UNLOCK') this.tablesLocked = false;
    if (keyword === 'COMMIT' || keyword === 'ROLLBACK') this.nextTransactionIsSet = false;
  }

  /** Reading a table is a transaction of its own. */
  afterTableRead(): void {
    this.nextTransactionIsSet = false;
  }
}
