import { expect, test } from '@jest/globals';
import { createConnection } from 'mysql2/promise';
import { rowsOf } from '../proxy/clients.js';
import { CLUSTER_ENV, httpUrlOf, startEngineNode, startRedis } from '../support/cluster.js';
import { type Child, startRole } from '../support/role.js';
import { fileWith, newPath } from './commands.js';

test("a cluster's proxy writes to its store, unless the endpoint is read-only", async () => {
  const redis = await startRedis();
  const children: Child[] = [redis];
  try {
    const common = [`--redis=${redis.url}`, '--http-port=0'];
    const store = startRole(['store', `--data=${newPath('data')}`, ...common], CLUSTER_ENV);
    children.push(store);
    await store.ready;
    const endpoints = [
      { name: 'online', port: 0 },
      { name: 'reports', port: 0, mode: 'read-only' },
    ];
    const config = fileWith(JSON.stringify({ endpoints }), 'config.json');
    const proxy = startRole(['proxy', `--store=${httpUrlOf(store)}`, `--config=${config}`, ...common], {
      ...CLUSTER_ENV,
      MYRIAD_PASSWORD: 'p',
    });
    const engine = startEngineNode(httpUrlOf(store), redis.url);
    children.push(proxy, engine);
    await Promise.all([proxy.ready, engine.ready]);

    const connect = (endpoint: string) =>
      createConnection({ host: '127.0.0.1', port: proxy.portOf(endpoint), user: 'root', password: 'p' });
    const [writer, reader] = await Promise.all([connect('online'), connect('reports')]);
    await writer.query('CREATE DATABASE d');
    await writer.query('CREATE TABLE d.t (n DECIMAL(30) PRIMARY KEY, s TEXT)');
    await writer.query("INSERT INTO d.t VALUES (123456789012345678901, 'é')");
    await expect(reader.query('TRUNCATE d.t')).rejects.toMatchObject({ errno: 1792 });
    expect(await rowsOf(reader, 'SELECT * FROM d.t')).toEqual([['123456789012345678901', 'é']]);
    expect(await rowsOf(reader, 'SHOW TABLES FROM d')).toEqual([['t']]);
    await Promise.all([writer.end(), reader.end()]);
  } finally {
    await Promise.all(children.map((child) => child.stop('SIGKILL')));
  }
});
