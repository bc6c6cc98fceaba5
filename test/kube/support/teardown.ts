import { helm, RELEASE, run, target, TEST_LABEL } from './target.js';

export default async function teardown(): Promise<void> {
  const { testbed } = target();
  if (testbed) return void (await run(testbed, 'down'));
  await helm('uninstall', RELEASE, '--ignore-not-found');
  await run('kubectl', 'delete', 'namespaces', '--selector', TEST_LABEL);
  await run('kubectl', 'delete', 'crd', 'parallelclusters.myriad.dev', '--ignore-not-found');
}
