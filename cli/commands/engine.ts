import { requiredSecret } from '../../service/cluster-secret.js';
import { stopSignal } from '../../service/stop-signal.js';
import { CLUSTER_FLAGS, redisUrlOf, SECRET_HELP, storeUrlOf } from '../cluster-flags.js';
import { ENGINE_FLAGS, engineLimitsOf } from '../engine-flags.js';
import { type Flag, Options } from '../options.js';

const FLAGS = {
  ...CLUSTER_FLAGS,
  host: { value: 'ADDRESS', help: 'The address to listen on', default: '127.0.0.1' },
  'http-port': { value: 'N', help: 'The port that proxies, nodes and probes use; 0 is any free one', default: '0' },
  ...ENGINE_FLAGS,
  'drain-seconds': { value: 'N', help: 'How long running queries may go on after SIGTERM', default: '25' },
  'print-code': { help: 'Print the JavaScript that each query is compiled to' },
} satisfies Record<string, Flag>;

export const summary = 'Run an engine node of a cluster';

export async function run(args: string[]): Promise<void> {
  const flags = new Options(FLAGS, args);
  if (flags.wantsHelp) {
    return console.log(`Usage: myriad engine --store URL --redis URL [flags]\n\n${flags.help()}\n\n${SECRET_HELP}`);
  }
  const options = {
    store: storeUrlOf(flags),
    redis: redisUrlOf(flags),
    host: flags.text('host'),
    advertise: flags.optional('advertise'),
    httpPort: flags.integer('http-port', 0, 65_535),
    ...engineLimitsOf(flags),
    drainMs: 1000 * flags.integer('drain-seconds', 0, 86_400),
    printCode: flags.isOn('print-code'),
    secret: requiredSecret(),
  };
  const stopped = stopSignal();
  const { runEngineRole } = await import('../engine-role.js');
  await runEngineRole(options, stopped);
}
