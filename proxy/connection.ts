import type { PacketSocket } from '../mysql/packet-socket.js';
import { LASTING_STATUS } from '../mysql/protocol.js';
import { ReplyTracker } from '../mysql/reply-tracker.js';
import { ReplyWriter } from '../mysql/reply-writer.js';
import { type LastQuery, ParallelVariables } from '../sql/variables/parallel-variables.js';
import type { Endpoint } from './endpoint.js';
import type { SourceLogin } from './login.js';
import { SourceState } from './source-state.js';

/** A client that has logged in, its own connection to the source, and what we keep for the pair. */
export class ProxyConnection {
  state: SourceState;
  variables: ParallelVariables;

  constructor(
    readonly endpoint: Endpoint,
    readonly client: PacketSocket,
    readonly source: PacketSocket,
    readonly login: SourceLogin,
  ) {
    this.state = new SourceState(login.dialect, login.status);
    this.variables = new ParallelVariables(endpoint.defaults);
  }

  /** For when the source has started the session afresh. */
  reset(status: number): void {
    this.state = new SourceState(this.login.dialect, status);
    this.variables = new ParallelVariables(this.endpoint.defaults);
  }

  /** For the command that was read last. */
  reply(): ReplyWriter {
    const status = this.state.status & LASTING_STATUS;
    return new ReplyWriter(this.client, this.client.nextSequence, status, this.login.deprecateEof);
  }

  /** Sends a command's packets to the source, and its whole reply to the client untouched. */
  async relay(command: number, packets: Buffer): Promise<ReplyTracker> {
    const { client, source } = this;
    const reply = new ReplyTracker(command, this.login.deprecateEof);
    source.write(packets);
    while (!reply.done) {
      await source.relay(client, reply.isLast);
      // The source has asked for a local file, which ends with an empty packet.
      if (!reply.done) await client.relay(source, (_bytes, _start, length) => length === 0);
    }
    this.state.afterRelay(command, reply.status);
    return reply;
  }

  recordSelect(lastQuery: LastQuery): void {
    this.variables.lastQuery = lastQuery;
    this.endpoint.metrics.selects.inc({ endpoint: this.endpoint.name, engine: lastQuery.engine });
  }
}
