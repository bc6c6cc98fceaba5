import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Connection } from 'mysql2/promise';
import { TPCH_QUERY_NUMBERS, tpchQuery } from '../../cli/tpch/queries.js';
import { type Answer, comparableAnswerOf } from '../support/answers.js';
import { hasCorpus } from '../support/corpus.js';
import { type Mariadb, startMariadb } from '../support/mariadb.js';
import { startMyriad } from '../support/myriad.js';
import { ENGINE_ONLY } from '../support/tpch.js';
import { corpusQuery, loadCorpusTpch } from './corpus-data.js';
import { generateInto } from './generated-data.js';

const scale = 0.01;
const databases = hasCorpus ? ['generated', 'corpus'] : ['generated'];

let mariadb: Mariadb;
let source: Connection;
const sourceAnswers = new Map<string, Answer>();

async function sourceAnswer(database: string, sql: string) {
  const key = `${database}: ${sql}`;
  if (!sourceAnswers.has(key)) {
    await source.query('USE ??', [database]);
    sourceAnswers.set(key, await comparableAnswerOf(source, sql));
  }
  return sourceAnswers.get(key);
}

beforeAll(async () => {
  mariadb = await startMariadb({ binlog: true });
  source = await mariadb.connect();
  await generateInto(source, 'generated', scale);
  if (hasCorpus) await loadCorpusTpch(source, 'corpus');
});
afterAll(() => mariadb.stop());

describe.each([1, 2, 7])('with %i workers, the engine answers as MariaDB does', (workers) => {
  let myriad: Awaited<ReturnType<typeof startMyriad>>;
  let client: Connection;

  beforeAll(async () => {
    myriad = await startMyriad({ source: mariadb.url, databases, workers });
    client = await myriad.connect();
    await client.query(ENGINE_ONLY);
    await client.query('SET pq_max_queuing_time = 60000');
  });
  afterAll(() => myriad.stop());

  function testEveryQuery(database: string, queryText: (number: number) => string) {
    test.each(TPCH_QUERY_NUMBERS)('Q%i', async (number) => {
      const sql = queryText(number);
      await client.query('USE ??', [database]);
      expect(await comparableAnswerOf(client, sql)).toEqual(await sourceAnswer(database, sql));
    });
  }

  describe.each([undefined, 1, 2, 3])('on generated data, with literals from seed %s', (seed) => {
    testEveryQuery('generated', (number) => tpchQuery(number, { scale, seed }));
  });

  (hasCorpus ? describe : describe.skip)('on the corpus', () => {
    testEveryQuery('corpus', corpusQuery);
  });
});
