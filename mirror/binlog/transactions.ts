import type { TableName } from '../../sql/schema.js';
import type { Dialect } from '../../sql/session.js';
import { EventType, HARMLESS_TYPES, type LogEvent } from './events.js';
import { readQuery } from './query.js';
import { ROWS_LAYOUTS, type RowsEvent } from './rows.js';
import { type Control, type Effect, judgeStatement, STATEMENT_FORMAT } from './statements.js';
import { TABLE_ID_BYTES, TableMap } from './table-map.js';

export type Step = RowsEvent | Effect;

export interface TransactionListener {
  /** Whether the table's rows are of any use. */
  follows(table: TableName): boolean;
  /** Steps will now arrive before the end of their transaction, which is too large to hold. */
  beforeLargeTransaction(): void;
  /** `isXa` marks the commit of a transaction that was prepared earlier. */
  apply(step: Step, isXa: boolean): void;
}

/** By id, what each prepared XA transaction will do, as far as that can be kept without its rows. */
export type PreparedEffects = Readonly<Record<string, readonly Effect[]>>;

const MOST_HELD_BYTES = 4 << 20;
const MOST_TABLE_MAPS = 4096;
const EXECUTE_LOAD = 18;
const [GTID_FLAGS_AT, STANDALONE, PREPARED_XA] = [12, 1, 64];

interface Transaction {
  steps: Step[];
  bytes: number;
  readonly tables: Map<string, TableName>;
  /** By name, how many steps came before. */
  readonly savepoints: Map<string, number>;
  isXa: boolean;
  xid?: string;
}

/** Groups events into transactions, and passes on the steps of those that commit. */
export class Transactions {
  private open: Transaction | undefined;
  private readonly maps = new Map<number, TableMap>();
  private readonly prepared: Map<string, { steps: readonly Step[]; effects: readonly Effect[] }>;

  constructor(
    private readonly listener: TransactionListener,
    private readonly dialect: Dialect,
    prepared: PreparedEffects,
  ) {
    this.prepared = new Map(Object.entries(prepared).map(([xid, effects]) => [xid, { steps: effects, effects }]));
  }

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  /** Whether the listener has had only a part of a transaction. */
  get isPartlyApplied(): boolean {
    return this.open !== undefined && this.open.bytes > MOST_HELD_BYTES && !this.open.isXa;
  }

  preparedEffects(): PreparedEffects {
    return Object.fromEntries([...this.prepared].map(([xid, { effects }]) => [xid, effects]));
  }

  take(event: LogEvent): void {
    const { type, body } = event;
    if (ROWS_LAYOUTS.has(type)) return this.takeRows(event);
    switch (type) {
      case EventType.tableMap: {
        const id = body.readUIntLE(0, TABLE_ID_BYTES);
        if (!this.maps.get(id)?.body.equals(body)) this.maps.set(id, new TableMap(Buffer.from(body)));
        return;
      }
      case EventType.query:
      case EventType.compressedQuery:
        return this.takeStatement(judgeStatement(readQuery(event), this.dialect));
      case EventType.xid:
        return this.commit();
      case EventType.xaPrepare:
        return body[0] === 1 ? this.commit() : this.prepare();
      case EventType.mariadbGtid:
        if (body[GTID_FLAGS_AT]! & STANDALONE) return this.abandon();
        return this.begin((body[GTID_FLAGS_AT]! & PREPARED_XA) !== 0);
      case EventType.formatDescription:
        return this.abandon();
      case EventType.transactionPayload:
        return this.add({ kind: 'everything', reason: 'a transaction was logged with binlog_transaction_compression' });
      case EXECUTE_LOAD:
        return this.add(STATEMENT_FORMAT);
      default:
        if (HARMLESS_TYPES.has(type) || event.ignorable) return;
        return this.add({ kind: 'everything', reason: `the binlog has an event of type ${type}` });
    }
  }

  private takeRows({ type, body, size }: LogEvent): void {
    const map = this.maps.get(body.readUIntLE(0, TABLE_ID_BYTES));
    const { open } = this;
    if (!map || !open) return this.add({ kind: 'everything', reason: 'the binlog has rows outside a statement' });
    if (!this.listener.follows(map)) return;
    open.tables.set(map.key, map);
    const wasHeld = open.bytes <= MOST_HELD_BYTES;
    if (wasHeld && open.bytes + size > MOST_HELD_BYTES && !open.isXa) this.listener.beforeLargeTransaction();
    open.bytes += size;
    if (open.bytes <= MOST_HELD_BYTES || !open.isXa) this.add({ kind: 'rows', type, map, body });
  }

  private takeStatement(statement: Control | Effect): void {
    switch (statement.kind) {
      case 'none':
        return;
      case 'begin':
      case 'xaStart':
        return this.open ? undefined : this.begin(statement.kind === 'xaStart');
      case 'commit':
        return this.commit();
      case 'rollback':
        return this.abandon();
      case 'savepoint':
        return void this.open?.savepoints.set(statement.name.toLowerCase(), this.open.steps.length);
      case 'rollbackTo':
        return this.undo(this.open?.savepoints.get(statement.name.toLowerCase()));
      case 'xaEnd':
        if (this.open) this.open.xid = statement.xid;
        return;
      case 'xaCommit':
      case 'xaRollback': {
        const unseen: Effect = { kind: 'everything', reason: 'an XA transaction older than the mirror was committed' };
        const steps = this.prepared.get(statement.xid)?.steps ?? [unseen];
        this.prepared.delete(statement.xid);
        if (statement.kind === 'xaCommit') for (const step of steps) this.listener.apply(step, true);
        return;
      }
      default:
        return this.add(statement);
    }
  }

  private begin(isXa: boolean): void {
    this.abandon();
    if (this.maps.size > MOST_TABLE_MAPS) this.maps.clear();
    this.open = { steps: [], bytes: 0, tables: new Map(), savepoints: new Map(), isXa };
  }

  private add(step: Step): void {
    if (!this.open) return this.listener.apply(step, false);
    this.open.steps.push(step);
    if (this.isPartlyApplied) for (const held of this.open.steps.splice(0)) this.listener.apply(held, false);
  }

  private commit(): void {
    if (!this.open) return;
    const steps = stepsOf(this.open);
    for (const step of steps) this.listener.apply(step, false);
    this.open = undefined;
  }

  private prepare(): void {
    const { open } = this;
    if (open?.xid === undefined) return this.abandon();
    const effects = withoutRows(open, 'an XA transaction was prepared before the mirror last started');
    this.prepared.set(open.xid, { steps: stepsOf(open), effects });
    this.open = undefined;
  }

  /** MariaDB logs undone rows once a transaction has touched what cannot be undone. */
  private undo(keptSteps: number | undefined): void {
    const { open } = this;
    if (!open) return;
    if (keptSteps === undefined || this.isPartlyApplied) {
      return this.add({
        kind: 'tables',
        tables: [...open.tables.values()],
        reason: 'a large transaction was rolled back',
      });
    }
    open.steps = open.steps.filter((step, i) => i < keptSteps || step.kind !== 'rows');
  }

  /** Also ends a transaction that a crash of the source has cut short. */
  private abandon(): void {
    this.undo(0);
    this.commit();
  }
}

function stepsOf(transaction: Transaction): readonly Step[] {
  const lostRows = transaction.isXa && transaction.bytes > MOST_HELD_BYTES;
  return lostRows ? withoutRows(transaction, 'an XA transaction was too large to hold') : transaction.steps;
}

function withoutRows({ steps, tables }: Transaction, reason: string): Effect[] {
  const names = [...tables.values()].map(({ database, name }) => ({ database, name }));
  return [...steps.filter((step) => step.kind !== 'rows'), { kind: 'tables', tables: names, reason }];
}
