import type { ConsoleSettings } from '../../console/parts.js';
import { requiredSecret } from '../../service/cluster-secret.js';
import { stopSignal } from '../../service/stop-signal.js';
import { defineCommand } from '../command.js';
import { CLUSTER_FLAGS, redisUrlOf, SECRET_HELP, storeUrlOf } from '../flags/cluster.js';
import { FRONT_FLAGS, frontOptionsOf } from '../flags/front.js';
import { type Flag, type Options, UsageError } from '../options.js';
import { sourceUrlOf, STORE_FLAGS } from '../flags/store.js';

const FLAGS = {
  source: STORE_FLAGS.source,
  ...CLUSTER_FLAGS,
  ...FRONT_FLAGS,
  'managed-by': { value: 'NS/NAME', help: 'The ParallelCluster that the console is to show patches for' },
} satisfies Record<string, Flag>;

async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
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
  const { runProxyRole } = await import('../roles/proxy.js');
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

export default defineCommand({
  summary: "Run one of a cluster's proxies, which clients connect to",
  usage: '--store URL --redis URL [--source URL] [flags]',
  notes: `${SECRET_HELP} Without --source, MYRIAD_PASSWORD is the password of root.`,
  examples: ['myriad proxy --store http://localhost:8080 --redis redis://localhost:6379 --http-port 8081'],
  flags: FLAGS,
  run,
});
