import { log } from '../../service/log.js';
import { stopSignal } from '../../service/stop-signal.js';
import { CLUSTER_FLAGS, redisUrlOf, SECRET_HELP } from '../cluster-flags.js';
import { type Flag, Options } from '../options.js';
import { progressLogger, sourceOf, STORE_FLAGS } from '../store-flags.js';

const FLAGS = {
  ...STORE_FLAGS,
  redis: CLUSTER_FLAGS.redis,
  host: { value: 'ADDRESS', help: 'The address to listen on', default: '127.0.0.1' },
  'http-port': { value: 'N', help: 'The port that engines, proxies and probes use', default: '8080' },
} satisfies Record<string, Flag>;

export const summary = "Run a cluster's store, which keeps the mirror";

export async function run(args: string[]): Promise<void> {
  const flags = new Options(FLAGS, args);
  if (flags.wantsHelp) {
    const usage = 'myriad store --data DIR [--source URL --databases A,B] [--redis URL] [flags]';
    return console.log(`Usage: ${usage}\n\n${flags.help()}\n\n${SECRET_HELP} Without it, one is generated into DIR.`);
  }
  const options = {
    dataDirectory: flags.text('data'),
    source: sourceOf(flags),
    redis: flags.optional('redis') && redisUrlOf(flags),
    host: flags.text('host'),
    httpPort: flags.integer('http-port', 0, 65_535),
  };
  const stopped = stopSignal();
  const { runStoreRole } = await import('../store-role.js');
  await runStoreRole({ ...options, onProgress: progressLogger(), onWarning: log }, stopped);
}
