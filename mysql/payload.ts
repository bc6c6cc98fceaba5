import { FULL_PACKET, HEADER_BYTES, Marker } from './protocol.js';

/** Reads the protocol's field types in turn. Reading past the end throws a RangeError. */
export class PayloadReader {
  constructor(
    private readonly payload: Buffer,
    public at = 0,
  ) {}

  get done(): boolean {
    return this.at >= this.payload.length;
  }

  integer(bytes: number): number {
    const value = this.payload.readUIntLE(this.at, bytes);
    this.at += bytes;
    return value;
  }

  lengthEncodedInteger(): number {
    const first = this.integer(1);
    if (first < 0xfc) return first;
    return first === 0xfe ? this.integer(4) + this.integer(4) * 2 ** 32 : this.integer(first === 0xfc ? 2 : 3);
  }

  bytes(length: number): Buffer {
    if (this.at + length > this.payload.length) throw new RangeError('the packet is too short');
    return this.payload.subarray(this.at, (this.at += length));
  }

  lengthEncodedBytes(): Buffer {
    return this.bytes(this.lengthEncodedInteger());
  }

  /** A value of a text row. */
  nullableBytes(): Buffer | null {
    if (this.payload[this.at] !== Marker.null) return this.lengthEncodedBytes();
    this.at++;
    return null;
  }

  /** The end of the payload counts as a terminator. */
  terminatedBytes(): Buffer {
    const terminator = this.payload.indexOf(0, this.at);
    const bytes = this.payload.subarray(this.at, terminator < 0 ? undefined : terminator);
    this.at += bytes.length + 1;
    return bytes;
  }
}

export function integer(value: number, bytes: number): Buffer {
  const encoded = Buffer.allocUnsafe(bytes);
  encoded.writeUIntLE(value, 0, bytes);
  return encoded;
}

export function lengthEncodedInteger(count: number | bigint): Buffer {
  const value = Number(count);
  if (value < 0xfb) return integer(value, 1);
  if (value < 2 ** 16) return Buffer.concat([integer(0xfc, 1), integer(value, 2)]);
  if (value < 2 ** 24) return Buffer.concat([integer(0xfd, 1), integer(value, 3)]);
  return Buffer.concat([
    integer(0xfe, 1),
    integer(Number(BigInt(count) % 2n ** 48n), 6),
    integer(Number(BigInt(count) >> 48n), 2),
  ]);
}

export function lengthEncoded(value: string | Uint8Array): Buffer {
  const bytes = typeof value === 'string' ? Buffer.from(value) : value;
  return Buffer.concat([lengthEncodedInteger(bytes.length), bytes]);
}

export function terminated(value: string | Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(value), integer(0, 1)]);
}

/** Puts a payload into as many packets as it needs. */
export function frame(payload: Uint8Array, firstSequence = 0): Buffer {
  const count = Math.floor(payload.length / FULL_PACKET) + 1;
  const packets = Buffer.allocUnsafe(payload.length + count * HEADER_BYTES);
  for (let i = 0; i < count; i++) {
    const part = payload.subarray(i * FULL_PACKET, (i + 1) * FULL_PACKET);
    const at = i * (FULL_PACKET + HEADER_BYTES);
    packets.writeUIntLE(part.length, at, 3);
    packets[at + 3] = firstSequence + i;
    packets.set(part, at + HEADER_BYTES);
  }
  return packets;
}

export function frameCommand(command: number, argument: Uint8Array): Buffer {
  return frame(Buffer.concat([integer(command, 1), argument]));
}

export function payloadLength(packets: Uint8Array, header: number): number {
  return packets[header]! | (packets[header + 1]! << 8) | (packets[header + 2]! << 16);
}

/** Fills in the sequence ids of whole packets, and returns the next one. */
export function numberPackets(packets: Uint8Array, firstSequence: number): number {
  let sequence = firstSequence;
  for (let at = 0; at < packets.length; at += HEADER_BYTES + payloadLength(packets, at)) packets[at + 3] = sequence++;
  return sequence & 0xff;
}

export function countPayloads(packets: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < packets.length; at += HEADER_BYTES + payloadLength(packets, at)) {
    if (payloadLength(packets, at) < FULL_PACKET) count++;
  }
  return count;
}
