import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { startStoreThread } from '../../dist/cli/store-thread.js';
import { callThread } from '../../service/thread-calls.js';
import type { StoreClient } from '../../store/client.js';
import { newDirectory, printColumn, schemaOf } from './tables.js';

test('the thread loads files, reports bad ones, and answers on new ports until it stops', async () => {
  const dataDirectory = newDirectory();
  const schema = schemaOf({ id: 'int' }, [0]);
  writeFileSync(`${dataDirectory}.tbl.gz`, gzipSync('2\n1\n'));
  writeFileSync(`${dataDirectory}.tbl`, '1\nx\n');
  const thread = await startStoreThread({ dataDirectory });
  const client = callThread<StoreClient>(thread.connect());
  try {
    await thread.loadFile(schema, `${dataDirectory}.tbl.gz`);
    await expect(thread.loadFile(schema, `${dataDirectory}.tbl`)).rejects.toThrow('line 2, column 1');
    await expect(thread.loadFile(schema, `${dataDirectory}.missing`)).rejects.toThrow('cannot read');
    expect(await printColumn(client, (await client.latest()).tables[0]!, 0)).toEqual(['1', '2']);
  } finally {
    await thread.stop();
  }
  await expect(client.latest()).rejects.toThrow('has stopped');
});
