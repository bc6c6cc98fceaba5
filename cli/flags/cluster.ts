import { type Flag, type Options, UsageError } from '../options.js';

export const CLUSTER_FLAGS = {
  store: { value: 'URL', help: 'http://HOST:HTTP_PORT of the store' },
  redis: { value: 'URL', help: "redis://HOST:PORT of the cluster's Redis" },
  advertise: { value: 'HOST', help: "How other nodes reach this one (default: --host, or the machine's address)" },
} satisfies Record<string, Flag>;

export const SECRET_HELP = 'MYRIAD_CLUSTER_SECRET is the secret that the processes of a cluster share.';

/** Errors do not quote the URL, which may hold a password. */
function urlOf<Name extends string>(flags: Pick<Options<Name>, 'text'>, name: Name, schemes: string[]): string {
  const text = flags.text(name);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && schemes.includes(url.protocol)) return text;
  throw new UsageError(`--${name} must look like ${schemes[0]}//HOST:PORT`);
}

export const redisUrlOf = (flags: Pick<Options<'redis'>, 'text'>): string =>
  urlOf(flags, 'redis', ['redis:', 'rediss:']);
export const storeUrlOf = (flags: Pick<Options<'store'>, 'text'>): string => urlOf(flags, 'store', ['http:']);
