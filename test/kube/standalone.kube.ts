import { readFileSync } from 'node:fs';
import { createConnection } from 'mysql2/promise';
import { valuesOf } from '../../operator/resources/credentials.js';
import { ConfigFiles, trusting } from '../proxy/config-files.js';
import { answerOf } from '../support/answers.js';
import { createNamespace, eventually, Namespace, SMALL_CLUSTER } from './support/cluster.js';
import { type Gateway, openGateway } from './support/gateway.js';

const namespace = new Namespace('myriad-test-standalone');
const files = new ConfigFiles();
let gateway: Gateway;

afterAll(async () => {
  await gateway?.stop();
  await namespace.client.delete(namespace.at('ParallelCluster', 'warehouse'));
  files.remove();
});

test('a standalone cluster admits only its generated password, over TLS', async () => {
  const certificate = files.certificate('warehouse');
  const [crt, key] = [certificate.certFile, certificate.keyFile].map((file) => readFileSync(file, 'utf8'));
  await createNamespace(namespace.name);
  await namespace.putSecret('certificate', { 'tls.crt': crt!, 'tls.key': key! });
  await namespace.createCluster('warehouse', {
    ...SMALL_CLUSTER,
    tls: { secretName: 'certificate' },
    endpoints: [{ name: 'sql', workload: 'offline', requireTls: true }],
  });
  gateway = await openGateway(namespace, ['warehouse-sql']);
  await namespace.awaitCondition('warehouse', 'Ready', 'Running');

  const { 'root-password': password } = valuesOf(await namespace.get('Secret', 'warehouse-myriad'));
  const login = { host: '127.0.0.1', port: gateway.ports[0], user: 'root', password, ...trusting(certificate) };
  const connection = await eventually(() => createConnection(login));
  const { rows } = await answerOf(connection, 'SELECT 6 * 7').finally(() => connection.end());
  expect(rows).toEqual([['42']]);
  await expect(createConnection({ ...login, password: 'wrong' })).rejects.toMatchObject({ errno: 1045 });
  await expect(createConnection({ ...login, ssl: undefined })).rejects.toThrow(/TLS|secure/);
});
