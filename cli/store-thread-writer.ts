import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { parentPort } from 'node:worker_threads';
import { createGunzip } from 'node:zlib';
import type { Source } from '../mirror/source.js';
import { answerCalls, callThread } from '../service/thread-calls.js';
import { MyriadError } from '../sql/errors.js';
import type { TableSchema } from '../sql/schema.js';
import { writeDelimitedTable } from '../standalone/delimited-table.js';
import { mergeStored } from '../store/compactor.js';
import type { Contents } from '../store/manifest.js';
import { ObjectDirectory } from '../store/object-directory.js';
import type { TableVersion } from '../store/version.js';
import type { Progress, StoreEvents } from './store-thread.js';

/** Bulk writes. Each adds objects to the directory at `objectsPath`, and leaves the commit to the store. */
export interface WriteJobs {
  snapshot(objectsPath: string, source: Source): Promise<Contents>;
  merge: typeof mergeStored;
  loadFile(objectsPath: string, schema: TableSchema, path: string): Promise<TableVersion>;
}

const CHUNK_BYTES = 1 << 20;

const events = callThread<Pick<StoreEvents, 'onProgress'>>(parentPort!);
const onProgress = (progress: Progress): void => void events.onProgress(progress);

async function* readChunks(path: string, onFraction: (fraction: number) => void): AsyncIterable<Uint8Array> {
  try {
    const file = await open(path);
    const { size } = await file.stat();
    const stream = file.createReadStream({ highWaterMark: CHUNK_BYTES });
    const unzipped = (): AsyncIterable<Uint8Array> =>
      pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
    for await (const chunk of path.endsWith('.gz') ? unzipped() : stream) {
      onFraction(Math.min(1, stream.bytesRead / size));
      yield chunk;
    }
  } catch (thrown) {
    throw new MyriadError('unavailable', `cannot read ${path}: ${(thrown as Error).message}`);
  }
}

answerCalls<WriteJobs>(parentPort!, {
  async snapshot(objectsPath, source) {
    // Only this job needs the MySQL client, which takes a while to load.
    const { takeSnapshot } = await import('../mirror/snapshot.js');
    return takeSnapshot(source, new ObjectDirectory(objectsPath), { onProgress });
  },
  merge: mergeStored,
  loadFile(objectsPath, schema, path) {
    let fraction = 0;
    const chunks = readChunks(path, (read) => (fraction = read));
    const onRows = (rows: number): void => onProgress({ table: schema.name, rows, fraction });
    return writeDelimitedTable(new ObjectDirectory(objectsPath), schema, chunks, onRows);
  },
});
