import { availableParallelism } from 'node:os';
import { log } from '../../service/log.js';
import { stopSignal } from '../../service/stop-signal.js';
import { passwordFile } from '../../standalone/password.js';
import { type Flag, Options } from '../options.js';
import type { ServerOptions } from '../server.js';
import { progressLogger, sourceOf, STORE_FLAGS } from '../store-flags.js';

const FLAGS = {
  ...STORE_FLAGS,
  host: { value: 'ADDRESS', help: 'The address to listen on', default: '127.0.0.1' },
  port: { value: 'N', help: 'The MySQL port for online work', default: '3307' },
  'offline-port': { value: 'N', help: 'The MySQL port for offline work', default: '3308' },
  'http-port': { value: 'N', help: 'The port of /healthz, /readyz and /metrics', default: '8080' },
  workers: { value: 'N', help: 'Worker threads', default: String(availableParallelism()) },
  memory: { value: 'SIZE', help: 'Memory for cached columns and running queries', default: '4GiB' },
  'print-code': { help: 'Print the JavaScript that each query is compiled to' },
} satisfies Record<string, Flag>;

type ServeOptions = Options<keyof typeof FLAGS>;

const MOST_WORKERS = 1024;
const LAST_PORT = 65_535;

export const summary = 'Run proxy, store and engine in one process';

export async function run(args: string[]): Promise<void> {
  const flags = new Options(FLAGS, args);
  if (flags.wantsHelp) {
    console.log(`Usage: myriad serve --data DIR [--source URL --databases A,B] [flags]\n\n${flags.help()}\n`);
    console.log('Each flag has a variable, such as MYRIAD_HTTP_PORT. MYRIAD_PASSWORD is the standalone root password.');
    return;
  }
  const options = serverOptions(flags);
  const stopped = stopSignal();
  // Loaded only now, so that help and mistakes are answered at once.
  const { startServer } = await import('../server.js');
  const server = await startServer({ ...options, onProgress: progressLogger(), onWarning: log });
  try {
    const { port, offlinePort, httpPort } = server;
    log(`Listening on ${options.host}: online port ${port}, offline port ${offlinePort}, HTTP port ${httpPort}`);
    if (!options.source && !options.password) log(`The password of root is in ${passwordFile(options.dataDirectory)}`);
    await Promise.race([stopped, server.store.mirrored.then(() => log('Ready'))]);
    log(`Stopping on ${await stopped}`);
  } finally {
    await server.stop();
  }
}

function serverOptions(flags: ServeOptions): ServerOptions {
  return {
    dataDirectory: flags.text('data'),
    source: sourceOf(flags),
    host: flags.text('host'),
    port: flags.integer('port', 0, LAST_PORT),
    offlinePort: flags.integer('offline-port', 0, LAST_PORT),
    httpPort: flags.integer('http-port', 0, LAST_PORT),
    workers: flags.integer('workers', 1, MOST_WORKERS),
    memoryBytes: flags.bytes('memory'),
    printCode: flags.isOn('print-code'),
    // An empty variable is more often an accident than a wish for no password.
    password: process.env.MYRIAD_PASSWORD || undefined,
  };
}
