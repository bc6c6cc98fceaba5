import { type MessagePort, parentPort, Worker } from 'node:worker_threads';
import { Mirror } from '../mirror/mirror.js';
import { checkSource } from '../mirror/snapshot.js';
import { answerCalls, callThread, type Remote } from '../service/thread-calls.js';
import { MyriadError } from '../sql/errors.js';
import type { StoreClient } from '../store/client.js';
import { Store } from '../store/store.js';
import type { WriteJobs } from './store-thread-writer.js';
import type { StoreControl, StoreEvents } from './store-thread.js';

const parent = parentPort!;
const events = callThread<StoreEvents>(parent);
let store: Store;
let mirror: Mirror | undefined;

/** A thread for one bulk write keeps the store answering meanwhile, and gives all its memory back when it ends. */
async function onWriterThread<T>(job: (jobs: Remote<WriteJobs>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const worker = new Worker(new URL('./store-thread-writer.js', import.meta.url));
  const end = (): void => void worker.terminate();
  signal?.addEventListener('abort', end);
  answerCalls<Pick<StoreEvents, 'onProgress'>>(worker, events);
  try {
    return await new Promise((resolve, reject) => {
      worker.on('error', reject);
      job(callThread<WriteJobs>(worker)).then(resolve, reject);
    });
  } finally {
    signal?.removeEventListener('abort', end);
    await worker.terminate();
  }
}

/** Makes the port move the bytes of an object to the caller, where it would copy them. */
function movingBytes(port: MessagePort): MessagePort {
  const post = port.postMessage.bind(port);
  port.postMessage = (reply: { value?: unknown }) =>
    post(reply, reply.value instanceof Uint8Array ? [reply.value.buffer as ArrayBuffer] : []);
  return port;
}

parent.on('message', ({ client }: { client?: MessagePort }) => {
  if (client) answerCalls<StoreClient>(movingBytes(client), mirror ?? store);
});

answerCalls<StoreControl>(parent, {
  async open({ dataDirectory, source }) {
    if (source) await checkSource(source);
    store = await Store.open(dataDirectory, { standalone: !source });
    if (!source) return;
    mirror = new Mirror({
      store,
      source,
      snapshot: (objects, signal) => onWriterThread((jobs) => jobs.snapshot(objects.path, source), signal),
      onWarning: (message) => void events.onWarning(message),
    });
  },
  async mirrored() {
    await mirror?.start();
  },
  async loadFile(schema, path) {
    if (mirror) throw new MyriadError('unavailable', 'a mirror takes its tables from the source, not from files');
    await store.replaceTable((objects) => onWriterThread((jobs) => jobs.loadFile(objects.path, schema, path)));
  },
  async close() {
    await mirror?.stop();
    await store.close();
  },
});
