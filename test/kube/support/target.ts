/** Which Kubernetes the tests use, and the commands that drive it. They never use one that was not asked for. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const { MYRIAD_TESTBED, MYRIAD_KUBE_CURRENT, MYRIAD_KUBE_IMAGE, MYRIAD_KUBE_HOST } = process.env;

export const OPERATOR_NAMESPACE = 'myriad-test-system';
/** Marks the namespaces that the tests make. */
export const TEST_LABEL = 'myriad.dev/test';
export const RELEASE = 'test';

export interface Target {
  /** The script that makes a throwaway cluster. */
  readonly testbed?: string;
  readonly image: string;
  readonly redisImage?: string;
  /** Where pods reach this machine's loopback ports. */
  readonly host: string;
}

export function target(): Target {
  if (MYRIAD_TESTBED) {
    const images = { image: 'localhost/myriad:test', redisImage: 'localhost/redis:testbed' };
    return { testbed: MYRIAD_TESTBED, ...images, host: '10.244.0.1' };
  }
  if (MYRIAD_KUBE_CURRENT === 'true' && MYRIAD_KUBE_IMAGE && MYRIAD_KUBE_HOST) {
    return { image: MYRIAD_KUBE_IMAGE, host: MYRIAD_KUBE_HOST };
  }
  throw new Error(
    'Set MYRIAD_TESTBED, or MYRIAD_KUBE_CURRENT=true with MYRIAD_KUBE_IMAGE and MYRIAD_KUBE_HOST (see docs/kubernetes.md).',
  );
}

export async function run(command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { env: process.env, maxBuffer: 2 ** 26 })).stdout;
}

export function helm(...args: string[]): Promise<string> {
  return run('helm', '--namespace', OPERATOR_NAMESPACE, ...args);
}

/** Installs the chart, or upgrades it to these values. */
export async function installChart(...values: string[]): Promise<void> {
  const { image, redisImage } = target();
  const [, repository, tag] = /^(.*):([^:]+)$/.exec(image)!;
  const images = [`image.repository=${repository}`, `image.tag=${tag}`, redisImage && `redisImage=${redisImage}`];
  const flags = [
    ...images.flatMap((value) => (value ? ['--set-string', value] : [])),
    ...values.flatMap((value) => ['--set', value]),
  ];
  await helm('upgrade', '--install', RELEASE, 'charts/myriad', '--wait', '--timeout=10m', ...flags);
}
