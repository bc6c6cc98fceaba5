import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { stopSignal } from '../../service/stop-signal.js';
import { generateWithProgress } from './generate.js';
import { defineCommand } from '../command.js';
import { ENGINE_FLAGS, engineLimitsOf } from '../flags/engine.js';
import type { Flag, Options } from '../options.js';
import { PORT_FLAGS, portsOf } from '../flags/port.js';
import { startServer } from '../server.js';
import { parseScale } from '../tpch/generate.js';
import { missingTpchTables, TPCH_DATABASE, TpchLoader } from '../tpch/load.js';
import { showSpeedUp } from '../tpch/speed-up.js';

const FLAGS = {
  scale: { value: 'N', help: 'The TPC-H scale factor: 1 is about a gigabyte of text', default: '0.5' },
  data: { value: 'DIR', help: 'Where the data is kept for the next start', default: '.myriad' },
  ...PORT_FLAGS,
  ...ENGINE_FLAGS,
} satisfies Record<string, Flag>;

/** Root has no password here, so the address is not the user's to choose. */
const HOST = '127.0.0.1';

/** Serves generated data from a standalone store until it is interrupted, after showing what parallel query does. */
async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
  const scale = parseScale(flags.text('scale'));
  const directory = join(flags.text('data'), `demo-scale-${scale}`);
  const limits = engineLimitsOf(flags);
  const loader = new TpchLoader();
  const server = await startServer({
    dataDirectory: join(directory, 'store'),
    host: HOST,
    ...portsOf(flags),
    ...limits,
    password: '',
    onProgress: loader.onProgress,
  });

  try {
    if ((await missingTpchTables(server.store)).length > 0) {
      const files = join(directory, 'files');
      generateWithProgress({ scale, directory: files });
      await loader.loadMissingTables(server.store, files);
      await rm(files, { recursive: true });
    }
    await showSpeedUp({ host: HOST, port: server.port, user: 'root', database: TPCH_DATABASE }, scale, limits.workers);

    const interrupted = stopSignal();
    console.log('\nMyriad keeps serving until you press Ctrl-C. Connect with any MySQL client:\n');
    console.log(`  mysql --host ${HOST} --port ${server.port} --user root ${TPCH_DATABASE}\n`);
    console.log(`Or open the console at http://${HOST}:${server.httpPort}, as root with no password.\n`);
    await interrupted;
  } finally {
    await server.stop();
  }
}

export default defineCommand({
  summary: 'Generate sample data, time some queries, and keep serving',
  usage: '[flags]',
  examples: ['myriad demo', 'myriad demo --scale 0.1 --port 3310'],
  flags: FLAGS,
  run,
});
