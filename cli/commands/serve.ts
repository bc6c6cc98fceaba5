import { log } from '../../service/log.js';
import { stopSignal } from '../../service/stop-signal.js';
import { passwordFile } from '../../standalone/password.js';
import { redisUrlOf } from '../cluster-flags.js';
import { ENGINE_FLAGS, engineLimitsOf } from '../engine-flags.js';
import { FRONT_FLAGS, frontOptionsOf } from '../front-flags.js';
import { type Flag, Options } from '../options.js';
import type { ServerOptions } from '../server.js';
import { progressLogger, sourceOf, STORE_FLAGS } from '../store-flags.js';

const FLAGS = {
  ...STORE_FLAGS,
  ...FRONT_FLAGS,
  ...ENGINE_FLAGS,
  redis: { value: 'URL', help: 'redis://HOST:PORT through which engine nodes and more proxies join' },
  'print-code': { help: 'Print the JavaScript that each query is compiled to' },
} satisfies Record<string, Flag>;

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
    log(server.summary);
    if (!options.source && !options.password) log(`The password of root is in ${passwordFile(options.dataDirectory)}`);
    await Promise.race([stopped, server.store.mirrored.then(() => log('Ready'))]);
    log(`Stopping on ${await stopped}`);
    await server.drain();
  } finally {
    await server.stop();
  }
}

function serverOptions(flags: Options<keyof typeof FLAGS>): ServerOptions {
  return {
    dataDirectory: flags.text('data'),
    source: sourceOf(flags),
    ...frontOptionsOf(flags),
    ...engineLimitsOf(flags),
    redis: flags.optional('redis') && redisUrlOf(flags),
    printCode: flags.isOn('print-code'),
    // An empty variable is more often an accident than a wish for no password.
    password: process.env.MYRIAD_PASSWORD || undefined,
  };
}
