import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createNamespace } from './cluster.js';
import { installChart, OPERATOR_NAMESPACE, run, target } from './target.js';
import teardown from './teardown.js';

export default async function setup(): Promise<void> {
  const { testbed, image } = target();
  if (!testbed && (await run('kubectl', 'get', 'crd', 'parallelclusters.myriad.dev', '--ignore-not-found'))) {
    throw new Error('This cluster already has Myriad, which the tests would upgrade and remove. Use another.');
  }
  try {
    if (testbed) await startTestbed(testbed, image);
    await createNamespace(OPERATOR_NAMESPACE);
    await installChart();
  } catch (thrown) {
    await teardown();
    throw thrown;
  }
}

async function startTestbed(testbed: string, image: string): Promise<void> {
  await run(testbed, 'down');
  // Kubernetes' programs, being Go, then spend less of the few cores on collecting garbage.
  process.env.GOGC = '400';
  // An API server that is short of CPU can give up while it starts.
  await run(testbed, 'up', '--node').catch(() => run(testbed, 'up', '--node'));
  const shown = await run('bash', '-c', 'eval "$("$0" env)"; echo "$KUBECONFIG"; echo "$PATH"', testbed);
  [process.env.KUBECONFIG, process.env.PATH] = shown.split('\n');
  await run(testbed, 'redis-image');
  await loadImage(testbed, image);
}

/** The files that the Dockerfile puts in /app, on the testbed's own base image. */
async function loadImage(testbed: string, image: string): Promise<void> {
  const lock = JSON.parse(await readFile('package-lock.json', 'utf8')) as { packages: Record<string, { dev?: true }> };
  const needed = Object.entries(lock.packages).flatMap(([path, { dev }]) => (!dev && existsSync(path) ? path : []));
  const directory = await mkdtemp(join(tmpdir(), 'myriad-image-'));
  try {
    await run('cp', '-R', '--parents', 'package.json', 'dist', ...needed, directory);
    await run(testbed, 'base-image');
    await run(testbed, 'image', image.replace('localhost/', ''), directory);
  } finally {
    await rm(directory, { recursive: true });
  }
}
