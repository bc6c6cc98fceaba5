import type { PacketSocket } from './packet-socket.js';
import { frame, integer, lengthEncoded, lengthEncodedInteger, numberPackets } from './payload.js';
import { type ErrorReply, Marker } from './protocol.js';

export type TextRow = readonly (string | Uint8Array | null)[];

/** Writes our own reply to one command. */
export class ReplyWriter {
  constructor(
    private readonly client: PacketSocket,
    private sequence: number,
    private readonly status = 0,
    private readonly deprecateEof = false,
  ) {}

  send(payload: Uint8Array): void {
    this.client.write(this.numbered(frame(payload)));
  }

  ok(): void {
    this.send(this.okPayload(Marker.ok));
  }

  /** May also end a result set whose rows have begun. */
  error({ code, sqlState, message }: ErrorReply): void {
    this.send(Buffer.concat([integer(Marker.error, 1), integer(code, 2), Buffer.from(`#${sqlState}${message}`)]));
  }

  endOfRows(): void {
    this.send(this.deprecateEof ? this.okPayload(Marker.eof) : this.eofPayload());
  }

  table(definitions: readonly Uint8Array[], rows: readonly TextRow[]): void {
    this.startResult(definitions);
    for (const row of rows) {
      const values = row.map((value) => (value === null ? integer(Marker.null, 1) : lengthEncoded(value)));
      this.client.writeSoon(this.numbered(frame(Buffer.concat(values))));
    }
    this.endOfRows();
  }

  /** Sends batches of row packets no faster than the client reads them. If they fail, the caller sends the error. */
  async stream(definitions: readonly Uint8Array[], batches: AsyncIterable<Uint8Array>): Promise<void> {
    this.startResult(definitions);
    for await (const packets of batches) {
      this.client.writeSoon(this.numbered(packets));
      if (this.client.congested) await this.client.drained();
      if (this.client.closed) return;
    }
    this.endOfRows();
  }

  private startResult(definitions: readonly Uint8Array[]): void {
    const payloads = [lengthEncodedInteger(definitions.length), ...definitions];
    if (!this.deprecateEof) payloads.push(this.eofPayload());
    this.client.writeSoon(this.numbered(Buffer.concat(payloads.map((payload) => frame(payload)))));
  }

  private numbered(packets: Uint8Array): Uint8Array {
    this.sequence = numberPackets(packets, this.sequence);
    return packets;
  }

  /** No rows affected, no insert id, no warnings. */
  private okPayload(marker: number): Buffer {
    return Buffer.from([marker, 0, 0, this.status & 0xff, this.status >> 8, 0, 0]);
  }

  private eofPayload(): Buffer {
    return Buffer.from([Marker.eof, 0, 0, this.status & 0xff, this.status >> 8]);
  }
}
