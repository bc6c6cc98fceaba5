import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MyriadError } from '../sql/errors.js';
import { errorCode } from './durable-file.js';

const LONGEST_SOCKET_PATH = 100;

/**
 * Keeps other processes out of a directory until the returned function is called. The lock is a listening socket,
 * which unlike a recorded process id dies with its holder and means the same in every container.
 */
export async function lockDirectory(directory: string): Promise<() => Promise<void>> {
  const path = socketPath(directory);
  const inUse = new MyriadError('unavailable', `the data directory ${directory} is in use by another Myriad process`);
  if (await isHeld(path)) throw inUse;
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), 'listening').catch((thrown: unknown) => {
    throw errorCode(thrown) === 'EADDRINUSE' ? inUse : thrown;
  });
  return async () => void (await once(server.close(), 'close'));
}

function socketPath(directory: string): string {
  const path = join(realpathSync(directory), 'lock');
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) return path;
  return join(tmpdir(), `myriad-${createHash('sha256').update(path).digest('hex').slice(0, 16)}.lock`);
}

/** Removes the socket of a holder that has died. */
async function isHeld(path: string): Promise<boolean> {
  const probe = connect(path);
  try {
    await once(probe, 'connect');
    return true;
  } catch (thrown) {
    if (errorCode(thrown) !== 'ENOENT') rmSync(path, { force: true });
    return false;
  } finally {
    probe.destroy();
  }
}
