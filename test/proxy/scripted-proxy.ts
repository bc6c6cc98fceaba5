import { once } from 'node:events';
import { createServer } from 'node:net';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2/promise';
import type { Assessment, EngineClient, Query, QueryResult } from '../../engine-node/client.js';
import { accept } from '../../mysql/accept.js';
import { frame, lengthEncoded } from '../../mysql/payload.js';
import { SourceProxy } from '../../proxy/proxy.js';
import { listen } from '../../service/listener.js';
import { Metrics } from '../../service/metrics.js';
import { MyriadError } from '../../sql/errors.js';
import { defaultSettings } from '../../sql/settings.js';
import { BIGINT } from '../../sql/types.js';

/** No test's table holds this, so a row shows where it came from. */
export const ENGINE_ANSWER = 4242;

export function rowPacket(value: string | number): Buffer {
  return frame(lengthEncoded(String(value)));
}

async function* oneRow(): AsyncGenerator<Uint8Array> {
  yield rowPacket(ENGINE_ANSWER);
}

export function resultOf(rows = oneRow()): QueryResult {
  return { columns: [{ name: 'ignored', type: BIGINT, nullable: false }], workers: 3, rows };
}

/** Finds every query heavy and answers it with one number, until a test scripts something else. */
export class ScriptedEngine implements EngineClient {
  readonly workers = 3;
  assessed: Query[] = [];
  executed: Query[] = [];
  assessment!: Assessment;
  run!: (signal: AbortSignal) => Promise<QueryResult>;

  constructor() {
    this.reset();
  }

  reset(): void {
    [this.assessed, this.executed] = [[], []];
    this.assessment = { kind: 'heavy', tables: [{ database: 'shop', name: 'items' }] };
    this.run = async () => resultOf();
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
    return this.assessment;
  }

  execute(query: Query, signal: AbortSignal): Promise<QueryResult> {
    this.executed.push(query);
    return this.run(signal);
  }
}

export interface ScriptedProxy {
  readonly port: number;
  readonly engine: ScriptedEngine;
  connect(options?: ConnectionOptions): Promise<Connection>;
  stop(): Promise<void>;
}

/** The real proxy, in this process, between a real source and an engine that fails on cue. */
export async function startScriptedProxy(sourcePort: number): Promise<ScriptedProxy> {
  const host = '127.0.0.1';
  const engine = new ScriptedEngine();
  const proxy = new SourceProxy({ source: { host, port: sourcePort }, engine, metrics: new Metrics() });
  const defaults = defaultSettings('online', engine.workers);
  const server = createServer((socket) => void accept(socket, (client) => proxy.serve(client, 'online', defaults)));
  const listener = await listen(server, host, 0);
  const connections: Connection[] = [];
  return {
    port: listener.port,
    engine,
    async connect(options) {
      connections.push(await createConnection({ host, port: listener.port, user: 'root', ...options }));
      return connections.at(-1)!;
    },
    stop() {
      for (const connection of connections) connection.destroy();
      return listener.stop();
    },
  };
}
