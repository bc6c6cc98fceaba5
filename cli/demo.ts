import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { generateWithProgress } from './generate.js';
import { startServer } from './server.js';
import { parseScale } from './tpch/generate.js';
import { loadTpch, missingTpchTables, TPCH_DATABASE } from './tpch/load.js';
import { showSpeedUp } from './tpch/speed-up.js';

const HOST = '127.0.0.1';
const MOST_MEMORY_BYTES = 4 * 2 ** 30;

/** Serves generated data from a standalone store until it is interrupted, after showing what parallel query does. */
export async function demoCommand(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      scale: { type: 'string', default: '0.5' },
      data: { type: 'string', default: '.myriad' },
      port: { type: 'string', default: '3307' },
      'offline-port': { type: 'string', default: '3308' },
      'http-port': { type: 'string', default: '8080' },
    },
  });
  const scale = parseScale(values.scale);
  const directory = join(values.data, `demo-scale-${scale}`);
  const workers = availableParallelism();
  const server = await startServer({
    dataDirectory: join(directory, 'store'),
    host: HOST,
    port: Number(values.port),
    offlinePort: Number(values['offline-port']),
    httpPort: Number(values['http-port']),
    workers,
    memoryBytes: Math.min(MOST_MEMORY_BYTES, totalmem() / 2),
    password: '',
  });

  try {
    if ((await missingTpchTables(server.store)).length > 0) {
      const files = join(directory, 'files');
      generateWithProgress({ scale, directory: files });
      await loadTpch(server.store, files);
      await rm(files, { recursive: true });
    }
    await showSpeedUp({ host: HOST, port: server.port, user: 'root', database: TPCH_DATABASE }, scale, workers);

    const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    console.log('\nMyriad keeps serving until you press Ctrl-C. Connect with any MySQL client:\n');
    console.log(`  mysql --host ${HOST} --port ${server.port} --user root ${TPCH_DATABASE}\n`);
    await interrupted;
  } finally {
    await server.stop();
  }
}
