import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from 'mysql2/promise';
import { tpchQuery } from '../../cli/tpch/queries.js';
import { secretOfStore } from '../../service/cluster-secret.js';
import type { StoreClient } from '../../store/client.js';
import { connectToStore } from '../../store/http/client.js';
import { startMyriad } from '../../test/support/myriad.js';
import { ENGINE_ONLY } from '../../test/support/tpch.js';
import { PATIENT_MS, percentile, report } from './figures.js';
import type { Rig } from './rig.js';

const QUERIES = [1, 3, 6, 18];
const [WARM_UP_ROUNDS, ROUNDS] = [5, 9];
const WRITE_INTERVAL_MS = 100;
const CHANGE = 'UPDATE tpch.lineitem SET l_quantity = l_quantity % 50 + 1 WHERE';

export async function measureChangedQueries(
  rig: Rig,
  scale: number,
  dataDirectory = rig.newDirectory(),
): Promise<void> {
  const myriad = await startMyriad({ source: rig.server.url, databases: ['tpch'], dataDirectory });
  const store = connectToStore(`http://127.0.0.1:${myriad.httpPort}`, await secretOfStore(dataDirectory));
  try {
    const client = await myriad.connect({ database: 'tpch' });
    await client.query(`${ENGINE_ONLY}, pq_max_queuing_time = ${PATIENT_MS}`);
    await timeQueries(client, scale, WARM_UP_ROUNDS);
    const fresh = await timeQueries(client, scale);
    const label = (format: (ms: number, i: number) => string, times: number[]): string =>
      times.map((ms, i) => `Q${QUERIES[i]} ${format(ms, i)}`).join(', ');
    report(
      'Queries after a fresh load',
      label((ms) => `${ms.toFixed(1)} ms`, fresh),
    );
    const compare = async (when: string): Promise<void> =>
      report(
        `Queries ${when}`,
        label((ms, i) => `${(ms / fresh[i]!).toFixed(2)}x`, await timeQueries(client, scale)),
      );
    const change = async (condition: string): Promise<void> => {
      await rig.sql.query(`${CHANGE} ${condition}`);
      await store.client.release((await store.client.acquire('GLOBAL', PATIENT_MS)).id);
    };

    await change('l_partkey % 10 = 0');
    const changedAt = performance.now();
    const compacted = untilCompacted(store.client).then(() => performance.now() - changedAt);
    await compare('at once after a tenth of lineitem changed');
    report('Compaction has ended after', `${((await compacted) / 1000).toFixed(1)} s`);
    await compare('after that');

    // The most that compaction leaves alone, for as long as the table is never calm.
    const ended = new AbortController();
    await change('l_partkey % 52 = 0');
    const writing = keepWriting(rig.sql, ended.signal);
    await timeQueries(client, scale, WARM_UP_ROUNDS);
    await compare('with a fiftieth in the tail, under writes').finally(() => ended.abort());
    await writing;
  } finally {
    store.close();
    await myriad.stop();
  }
}

async function keepWriting(sql: Connection, signal: AbortSignal): Promise<void> {
  for (let order = 1; !signal.aborted; order += 32) {
    await sql.query(`${CHANGE} l_orderkey = ${order}`);
    await sleep(WRITE_INTERVAL_MS);
  }
}

async function untilCompacted(store: StoreClient): Promise<void> {
  const isInOrder = async (): Promise<boolean> =>
    (await store.latest()).tables.every(({ segments }) => segments.every(({ tail, deletes }) => !tail && !deletes));
  while (!(await isInOrder())) await sleep(250);
}

/** The queries take turns, so that each meets the same conditions. */
async function timeQueries(client: Connection, scale: number, rounds = ROUNDS): Promise<number[]> {
  const times = QUERIES.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, number] of QUERIES.entries()) {
      const start = performance.now();
      await client.query(tpchQuery(number, { scale }));
      times[i]!.push(performance.now() - start);
    }
  }
  return times.map((own) => percentile(own, 0.5));
}
