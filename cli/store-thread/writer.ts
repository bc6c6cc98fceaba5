import { parentPort } from 'node:worker_threads';
import { answerCalls, callThread } from '../../service/thread-calls.js';
import { lowerThreadPriority } from '../../service/thread-priority.js';
import type { TableSchema } from '../../sql/schema.js';
import { writeDelimitedTable } from '../../standalone/delimited-table.js';
import { readChunks } from '../../standalone/import/file-chunks.js';
import { mergeStored } from '../../store/compactor.js';
import { ObjectDirectory } from '../../store/object-directory.js';
import type { TableVersion } from '../../store/version.js';
import type { Progress, StoreEvents } from '../store-thread.js';

/** Bulk writes. Each adds objects to the directory at `objectsPath`, and leaves the commit to the store. */
export interface WriteJobs {
  merge: typeof mergeStored;
  loadFile(objectsPath: string, schema: TableSchema, path: string): Promise<TableVersion>;
}

/** Behind the engine's workers, but not so far that a busy node never compacts. */
const MERGE_NICENESS = 14;

const events = callThread<Pick<StoreEvents, 'onProgress'>>(parentPort!);
const onProgress = (progress: Progress): void => void events.onProgress(progress);

answerCalls<WriteJobs>(parentPort!, {
  merge(...args) {
    lowerThreadPriority(MERGE_NICENESS);
    return mergeStored(...args);
  },
  loadFile(objectsPath, schema, path) {
    let fraction = 0;
    const chunks = readChunks(path, (read) => (fraction = read));
    const onRows = (rows: number): void => onProgress({ table: schema.name, rows, fraction });
    return writeDelimitedTable(new ObjectDirectory(objectsPath), schema, chunks, onRows);
  },
});
