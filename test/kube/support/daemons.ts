/** The testbed's own daemons. They have a PID namespace to themselves, so nothing else on the machine can match. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get, type RequestOptions } from 'node:https';
import { eventually, kubeConfig } from './cluster.js';
import { run } from './target.js';

async function pidOf(testbed: string, daemon: string): Promise<string> {
  return (await run(testbed, 'exec', 'pgrep', '--oldest', '--full', `bin/${daemon}`)).trim();
}

export async function signalDaemon(testbed: string, daemon: string, signal: 'STOP' | 'KILL'): Promise<void> {
  await run(testbed, 'exec', 'kill', `-${signal}`, await pidOf(testbed, daemon));
}

/** It answers requests before it is ready, and may yet give up then. */
async function assertApiServerReady(): Promise<void> {
  const config = kubeConfig();
  const options: RequestOptions = { signal: AbortSignal.timeout(30_000) };
  await config.applyToHTTPSOptions(options);
  const asked = get(`${config.getCurrentCluster()!.server}/readyz`, options).on('error', () => undefined);
  const [response] = (await once(asked, 'response')) as [IncomingMessage];
  if (response.resume().statusCode !== 200) throw new Error('the API server is not ready');
}

/** Kills the API server, and starts it again on the same data once `meanwhile` is over. */
export async function withoutApiServer(testbed: string, meanwhile: () => Promise<unknown>): Promise<void> {
  const daemon = 'kube-apiserver';
  const commandLine = await run(testbed, 'exec', 'cat', `/proc/${await pidOf(testbed, daemon)}/cmdline`);
  const command = commandLine.split('\0').slice(0, -1);
  const start = () => run(testbed, 'exec', 'sh', '-c', 'setsid --fork "$@" > /dev/null 2>&1', 'sh', ...command);
  await signalDaemon(testbed, daemon, 'KILL');
  await meanwhile();
  await eventually(async () => {
    // One that is short of CPU can give up while it starts.
    await pidOf(testbed, daemon).catch(start);
    await assertApiServerReady();
  });
}
