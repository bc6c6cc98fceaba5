import type { EngineClient } from '../engine-node/client.js';
import { type Column, columnDefinition } from '../mysql/columns.js';
import type { PacketSocket } from '../mysql/packet-socket.js';
import { Status } from '../mysql/protocol.js';
import { ReplyWriter } from '../mysql/reply-writer.js';
import type { RunningQueries } from '../mysql/running-queries.js';
import type { Metrics } from '../service/metrics.js';
import { MyriadError } from '../sql/errors.js';
import type { Session } from '../sql/session.js';
import type { ParallelSettings } from '../sql/settings.js';
import { findCharset } from '../sql/text/charset.js';
import { ParallelVariables } from '../sql/variables/parallel-variables.js';
import type { StoreClient } from '../store/client.js';
import { defaultCollationOf, sessionOf, type SystemVariables } from './variables.js';

const NAME_TYPE = { kind: 'string', collation: 'utf8mb4_bin', length: 1024 } as const;

/** A port's name and defaults, and what it shares with the other ports of its server. */
export interface Endpoint {
  readonly name: string;
  readonly defaults: ParallelSettings;
  readonly engine: EngineClient;
  readonly store: StoreClient;
  readonly metrics: Metrics;
  readonly running: RunningQueries;
  /** By connection id. */
  readonly clients: Map<number, PacketSocket>;
}

/** A client that has logged in, and its session. */
export class StandaloneConnection {
  database: string | null = null;
  system: SystemVariables;
  parallel: ParallelVariables;

  constructor(
    readonly endpoint: Endpoint,
    readonly client: PacketSocket,
    readonly id: number,
    private readonly initial: SystemVariables,
  ) {
    this.system = initial;
    this.parallel = new ParallelVariables(endpoint.defaults);
  }

  get session(): Session {
    return sessionOf(this.system, this.database);
  }

  reset(): void {
    this.system = this.initial;
    this.parallel = new ParallelVariables(this.endpoint.defaults);
  }

  /** For the command that was read last. */
  reply(): ReplyWriter {
    const autocommit = this.system.autocommit ? Status.autocommit : 0;
    // Drivers escape strings by this flag.
    const escapes = this.system.sql_mode.includes('NO_BACKSLASH_ESCAPES') ? Status.noBackslashEscapes : 0;
    return new ReplyWriter(this.client, this.client.nextSequence, autocommit | escapes);
  }

  decode(bytes: Uint8Array): string {
    const charset = this.system.character_set_client;
    const text = findCharset(charset)?.decode(bytes);
    if (text === undefined) throw new MyriadError('badValue', `The statement is not valid ${charset} text`);
    return text;
  }

  definitionsOf(columns: readonly Column[]): Buffer[] {
    const collation = defaultCollationOf(this.session.resultCharset);
    return columns.map((column) => columnDefinition(column, collation));
  }

  replyWithText(names: readonly string[], rows: readonly (readonly string[])[]): void {
    const charset = findCharset(this.session.resultCharset)!;
    this.reply().table(
      this.definitionsOf(names.map((name) => ({ name, type: NAME_TYPE, nullable: false }))),
      rows.map((row) => row.map((value) => charset.encode(Buffer.from(value)))),
    );
  }
}
