import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from 'mysql2/promise';
import { timed } from '../../cli/tpch/timing.js';
import { markdownTable } from '../report.js';

const CASES = {
  'A nested loop': 'SELECT COUNT(*) FROM sale s, product p WHERE s.units + p.product_id = 7',
  'A large join': 'SELECT COUNT(*) FROM sale a JOIN sale b ON a.shopper_id = b.shopper_id AND a.shop_id = b.shop_id',
  'A large sort': 'SELECT sale_id FROM sale ORDER BY amount, cost LIMIT 5000000, 1',
  'A large window': 'SELECT MAX(n) FROM (SELECT SUM(amount) OVER (ORDER BY cost, sale_id) n FROM sale) running',
  'A sort that spills': 'SELECT /*+ SET_VAR(pdq_priority = 1) */ * FROM sale ORDER BY amount, cost LIMIT 5000000, 1',
};
const KILLED_AFTER_MS = [20, 60, 100, 200, 400, 800];

/** From sending KILL QUERY until the node reports no worker granted and no memory held. */
export async function measureStopping(connect: () => Promise<Connection>, httpPort: number): Promise<string> {
  const [victim, killer] = [await connect(), await connect()];
  const isFree = async (): Promise<boolean> => {
    const metrics = await (await fetch(`http://127.0.0.1:${httpPort}/metrics`)).text();
    return /^myriad_engine_granted_workers 0$/m.test(metrics) && /^myriad_engine_query_bytes 0$/m.test(metrics);
  };
  await isFree();
  const table = [['KILL QUERY of', 'Longest until all is free, ms']];
  for (const [name, sql] of Object.entries(CASES)) {
    const times: number[] = [];
    for (const delay of KILLED_AFTER_MS) {
      const running = victim.query(sql).catch(() => undefined);
      await sleep(delay);
      const { milliseconds } = await timed(async () => {
        await killer.query(`KILL QUERY ${victim.threadId}`);
        await running;
        while (!(await isFree()));
      });
      times.push(milliseconds);
    }
    table.push([name, Math.max(...times).toFixed(0)]);
  }
  return markdownTable(table);
}
