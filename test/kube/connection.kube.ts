/** The operator's hold on the API server, through a relay that can be frozen or cut. */
import { connect, createServer, type Socket } from 'node:net';
import { KubeClient } from '../../operator/kube/client.js';
import { Election } from '../../operator/kube/election.js';
import { Watched } from '../../operator/kube/watched.js';
import { listen, type Listener } from '../../service/listener.js';
import { createNamespace, eventually, kubeConfig, Namespace } from './support/cluster.js';

const namespace = new Namespace('myriad-test-connection');
const config = kubeConfig();
const apiServer = new URL(config.getCurrentCluster()!.server);
const watches = new Set<Socket>();
let relay: Listener;
let stop: AbortController;
let running: Promise<unknown>;

async function startRelay(port = 0): Promise<void> {
  const server = createServer((client) => {
    const upstream = connect(Number(apiServer.port || 443), apiServer.hostname);
    client.pipe(upstream).pipe(client);
    for (const socket of [client, upstream]) socket.on('error', () => undefined);
    client.on('close', () => upstream.destroy());
    watches.add(upstream);
  });
  relay = await listen(server, '127.0.0.1', port);
}

beforeAll(async () => {
  await createNamespace(namespace.name);
  await startRelay();
  Object.assign(config.getCurrentCluster()!, {
    server: `https://127.0.0.1:${relay.port}`,
    tlsServerName: 'kubernetes',
  });
});
beforeEach(() => void (stop = new AbortController()));
afterEach(async () => {
  stop.abort();
  await running;
});
afterAll(() => relay.stop());

test('a watched collection catches up after an outage, and after its watch stalls', async () => {
  const address = { kind: 'Secret', namespace: namespace.name } as const;
  const watched = new Watched(new KubeClient(config), { address, onChange() {}, onListed() {}, relistMs: 4000 });
  const expectNames = (...names: string[]) =>
    eventually(() => expect([...watched.objects.values()].map(({ metadata }) => metadata!.name)).toEqual(names));
  await namespace.putSecret('first', {});
  running = watched.run(stop.signal);
  await expectNames('first');

  await relay.stop();
  await namespace.client.delete(namespace.at('Secret', 'first'));
  await namespace.putSecret('second', {});
  watches.clear();
  await startRelay(relay.port);
  await expectNames('second');

  // The first connection carries the lists, and later ones the watches.
  await eventually(() => expect(watches.size).toBeGreaterThan(1));
  [...watches].at(-1)!.unpipe();
  await namespace.putSecret('third', {});
  await expectNames('second', 'third');
});

test('a leader that is cut off steps down before another takes over, and can lead again', async () => {
  const story: string[] = [];
  const stand = (name: string, client: KubeClient, signal: AbortSignal) =>
    new Election(client, namespace.at('Lease', 'lease'), name).run(async (term) => {
      story.push(`${name} leads`);
      await new Promise((resolve) => term.addEventListener('abort', resolve));
      story.push(`${name} stops`);
    }, signal);
  running = stand('a', new KubeClient(config), stop.signal);
  await eventually(() => expect(story).toEqual(['a leads']));

  const stopRival = new AbortController();
  const rival = stand('b', namespace.client, stopRival.signal);
  await relay.stop();
  await eventually(() => expect(story).toContain('b leads')).finally(() => stopRival.abort());
  await rival;
  await startRelay(relay.port);
  await eventually(() => expect(story).toEqual(['a leads', 'a stops', 'b leads', 'b stops', 'a leads']));
});
