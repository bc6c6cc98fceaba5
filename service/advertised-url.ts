import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

/** Where others reach a port. For a process that listens everywhere, that is the machine's or the pod's own address. */
export function advertisedUrl(host: string, port: number): string {
  const address = host === '0.0.0.0' || host === '::' ? ownAddress() : host;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

function ownAddress(): string {
  const outward = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, scopeid }) => !internal && !scopeid);
  return (outward.find(({ family }) => family === 'IPv4') ?? outward[0])?.address ?? '127.0.0.1';
}
