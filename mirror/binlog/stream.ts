import { randomInt } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { integer } from '../../mysql/payload.js';
import { MyriadError } from '../../sql/errors.js';
import type { LogPoint } from '../position.js';
import type { SourceConnection } from '../source.js';
import { EventType, type LogEvent } from './events.js';

const COM_BINLOG_DUMP = 0x12;
const HEADER_BYTES = 19;
const CHECKSUM_BYTES = 4;
const [ARTIFICIAL, IGNORABLE] = [0x20, 0x80];
const HEARTBEAT_NS = 1e9;

// Naming any checksum says that we can read them. NONE applies only until a file's first event tells its own.
const SETTINGS = `SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', @mariadb_slave_capability = 4,
  @master_heartbeat_period = ${HEARTBEAT_NS}, @source_heartbeat_period = ${HEARTBEAT_NS}`;

/** Hands over the binlog's events from a position on. It ends only by failing. */
export async function streamBinlog(
  connection: SourceConnection,
  from: LogPoint,
  onEvent: (event: LogEvent) => void,
): Promise<void> {
  await connection.query(SETTINGS);
  // The source drops any other reader that has the same id.
  const readerId = integer(randomInt(2 ** 31, 2 ** 32), 4);
  const request = [
    integer(COM_BINLOG_DUMP, 1),
    integer(from.offset, 4),
    integer(0, 2),
    readerId,
    Buffer.from(from.file),
  ];
  let checksummed = false;
  await connection.command(Buffer.concat(request), (packet, marker, end) => {
    if (packet[marker] !== 0) throw new MyriadError('unavailable', 'the source has stopped sending its binary log');
    const start = marker + 1;
    const type = packet[start + 4]!;
    const flags = packet.readUInt16LE(start + 17);
    const isDescription = type === EventType.formatDescription;
    if (isDescription) checksummed = packet[end - CHECKSUM_BYTES - 1] === 1;
    const bodyEnd = checksummed ? end - CHECKSUM_BYTES : end;
    if (checksummed && !isDescription && crc32(packet.subarray(start, bodyEnd)) !== packet.readUInt32LE(bodyEnd)) {
      throw new MyriadError('unavailable', "an event of the source's binary log fails its checksum");
    }
    onEvent({
      type,
      timestamp: packet.readUInt32LE(start),
      serverId: packet.readUInt32LE(start + 5),
      end: flags & ARTIFICIAL ? 0 : packet.readUInt32LE(start + 13),
      size: end - start,
      ignorable: (flags & IGNORABLE) !== 0,
      body: packet.subarray(start + HEADER_BYTES, bodyEnd),
    });
    return false;
  });
}
