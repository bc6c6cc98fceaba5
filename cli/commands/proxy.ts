import type { ConsoleSettings } from '../../console/parts.js';
import { requiredSecret } from '../../service/cluster-secret.js';
import { stopSignal } from '../../service/stop-signal.js';
import { CLUSTER_FLAGS, redisUrlOf, SECRET_HELP, storeUrlOf } from '../cluster-flags.js';
import { FRONT_FLAGS, frontOptionsOf } from '../front-flags.js';
import { type Flag, Options, UsageError } from '../options.js';
import { sourceUrlOf, STORE_FLAGS } from '../store-flags.js';

const FLAGS = {
  source: STORE_FLAGS.source,
  ...CLUSTER_FLAGS,
  ...FRONT_FLAGS,
  'managed-by': { value: 'NS/NAME', help: 'The ParallelCluster that the console is to show patches for' },
} satisfies Record<string, Flag>;

export const summary = "Run one of a cluster's proxies, which clients connect to";

export async function run(args: string[]): Promise<void> {
  const flags = new Options(FLAGS, args);
  if (flags.wantsHelp) {
    console.log(`Usage: myriad proxy --store URL --redis URL [--source URL] [flags]\n\n${flags.help()}\n`);
    return console.log(`${SECRET_HELP} Without --source, MYRIAD_PASSWORD is the password of root.`);
  }
  const source = sourceUrlOf(flags);
  const options = {
    ...frontOptionsOf(flags),
    store: storeUrlOf(flags),
    redis: redisUrlOf(flags),
    advertise: flags.optional('advertise'),
    managedBy: resourceOf(flags.optional('managed-by')),
    secret: requiredSecret(),
    behind: source === undefined ? { password: requiredPassword() } : { source },
  };
  const stopped = stopSignal();
  const { runProxyRole } = await import('../proxy-role.js');
  await runProxyRole(options, stopped);
}

function resourceOf(text: string | undefined): ConsoleSettings['managedBy'] {
  if (text === undefined) return undefined;
  const [, namespace, name] = /^([-a-z\d]+)\/([-.a-z\d]+)$/.exec(text) ?? [];
  if (!namespace || !name) throw new UsageError('--managed-by must look like NAMESPACE/NAME');
  return { namespace, name };
}

function requiredPassword(): string {
  const password = process.env.MYRIAD_PASSWORD;
  if (!password) throw new UsageError('without --source, MYRIAD_PASSWORD must give the password of root');
  return password;
}
