import { once } from 'node:events';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import { FrontDoor } from '../../cli/front-door.js';
import type { Assessment, EngineClient, EngineStatus, Query, QueryResult } from '../../engine-node/client.js';
import { frame, lengthEncoded } from '../../mysql/payload.js';
import { MyriadError } from '../../sql/errors.js';
import { BIGINT } from '../../sql/types.js';
import type { StoreClient } from '../../store/client.js';

/** No test's table holds this, so a row shows where it came from. */
export const ENGINE_ANSWER = 4242;

export function rowPacket(value: string | number): Buffer {
  return frame(lengthEncoded(String(value)));
}

async function* oneRow(): AsyncGenerator<Uint8Array> {
  yield rowPacket(ENGINE_ANSWER);
}

export function resultOf(rows: AsyncIterable<Uint8Array> = oneRow()): QueryResult {
  return { columns: [{ name: 'ignored', type: BIGINT, nullable: false }], workers: 3, nodes: 1, warnings: [], rows };
}

/** Finds every query heavy and answers it with one number, until a test scripts something else. */
export class ScriptedEngine implements EngineClient {
  readonly workers = 3;
  assessed: Query[] = [];
  executed: Query[] = [];
  assessment!: Assessment;
  /** Assessments wait for this. */
  judged: Promise<unknown> | undefined;
  run!: (signal: AbortSignal) => Promise<QueryResult>;

  constructor() {
    this.reset();
  }

  reset(): void {
    [this.assessed, this.executed] = [[], []];
    this.assessment = { kind: 'heavy', tables: [{ database: 'shop', name: 'items' }] };
    this.run = async () => resultOf();
    this.judged = undefined;
  }

  /** The next query runs until it is aborted. Resolves to its signal once it has begun. */
  hang(): Promise<AbortSignal> {
    return new Promise((begun) => {
      this.run = async (signal) => {
        begun(signal);
        await once(signal, 'abort');
        throw new MyriadError('interrupted', 'aborted');
      };
    });
  }

  async assess(query: Query): Promise<Assessment> {
    this.assessed.push(query);
    await this.judged;
    return this.assessment;
  }

  async execute(query: Query, signal: AbortSignal): Promise<QueryResult> {
    signal.throwIfAborted();
    this.executed.push(query);
    return this.run(signal);
  }

  async status(): Promise<EngineStatus> {
    const load = { grantedWorkers: 0, runningQueries: 0, queuedQueries: 0, cacheBytes: 0, queryBytes: 0 };
    return { ...load, workers: this.workers, memoryBytes: 0, counters: { Scripted_queries: this.executed.length } };
  }
}

export interface ScriptedProxy {
  /** Of the first endpoint. */
  readonly port: number;
  readonly door: FrontDoor;
  readonly engine: ScriptedEngine;
  connect(options?: ConnectionOptions): Promise<Connection>;
  stop(): Promise<void>;
}

/** The real proxy, in this process, between a real source and an engine that fails on cue. */
export async function startScriptedProxy(source: string, configFile?: string): Promise<ScriptedProxy> {
  const host = '127.0.0.1';
  const engine = new ScriptedEngine();
  const door = await FrontDoor.open({ host, port: 0, offlinePort: 0, httpPort: 0, configFile });
  await door.serve({ source, engine, store: {} as StoreClient });
  const port = door.portOf('online');
  const connections: Connection[] = [];
  return {
    port,
    door,
    engine,
    async connect(options) {
      const connection = await createConnection({
        host,
        port,
        user: 'root',
        allowPublicKeyRetrieval: true,
        ...options,
      });
      connections.push(connection.on('error', () => undefined));
      return connection;
    },
    stop() {
      for (const connection of connections) connection.destroy();
      return door.close();
    },
  };
}
