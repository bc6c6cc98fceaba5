import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { parseSpec } from '../../operator/api/spec.js';
import { credentialsOf } from '../../operator/resources/credentials.js';
import { ConfigFiles } from '../proxy/config-files.js';
import { startMariadb } from '../support/mariadb.js';

const CONNECT = `
  const { SourceConnection } = await import('./dist/mirror/source.js');
  (await SourceConnection.open(process.argv[1])).close();`;

test("the store's URL for a source with TLS connects only to a certificate that it trusts", async () => {
  const files = new ConfigFiles();
  const [own, other] = [files.certificate('own'), files.certificate('other')];
  const mariadb = await startMariadb({ args: [`--ssl-cert=${own.certFile}`, `--ssl-key=${own.keyFile}`] });
  const source = { host: 'localhost', port: mariadb.port, secretName: 'mysql', databases: ['shop'], tls: {} };
  const cluster = { metadata: { name: 'shop', namespace: 'ns', uid: 'u' }, spec: { source } };
  const named = new Map([['mysql', { username: 'root', password: '' }]]);
  const url = credentialsOf(cluster, parseSpec(cluster.spec), named, {})['source-url']!;
  // Node reads the variable only as it starts.
  const connectTrusting = (NODE_EXTRA_CA_CERTS: string) =>
    promisify(execFile)(process.execPath, ['--input-type=module', '-e', CONNECT, url], {
      env: { NODE_EXTRA_CA_CERTS },
    });
  try {
    await connectTrusting(own.certFile);
    await expect(connectTrusting(other.certFile)).rejects.toThrow('certificate');
  } finally {
    await mariadb.stop();
    files.remove();
  }
});
