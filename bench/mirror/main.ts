/** Measures the mirror against a throwaway MariaDB: `node dist/bench/mirror/main.js [--scale 1] [--seconds 30]`. */
import { totalmem } from 'node:os';
import { type Flag, Options } from '../../cli/options.js';
import { generateTpch, parseScale } from '../../cli/tpch/generate.js';
import { startMariadb } from '../../test/support/mariadb.js';
import { loadGeneratedTpch } from '../../test/support/tpch.js';
import { measureChangedQueries } from './changed-queries.js';
import { measureFreshness, measureServedReads } from './freshness.js';
import { measureApply, measureSnapshot } from './measures.js';
import { Rig } from './rig.js';

const FLAGS = {
  parts: { value: 'LIST', help: 'What to measure', default: 'snapshot,queries,apply,reads,sysbench' },
  scale: { value: 'N', help: 'The scale of TPC-H', default: '1' },
  rows: { value: 'N', help: 'Rows in the one large transaction', default: '5000000' },
  seconds: { value: 'N', help: 'How long sysbench runs', default: '30' },
} satisfies Record<string, Flag>;

async function main(flags: Options<keyof typeof FLAGS>): Promise<void> {
  const scale = parseScale(flags.text('scale'));
  const parts = flags.text('parts').split(',');
  const pool = Math.round(Math.min(Math.max(scale, 0.1) * 3 * 2 ** 30, totalmem() / 2));
  const server = await startMariadb({ args: [`--innodb-buffer-pool-size=${pool}`, '--innodb-log-file-size=512M'] });
  const rig = new Rig(server, await server.connect({ multipleStatements: true }));
  try {
    if (parts.includes('snapshot') || parts.includes('queries')) {
      const directory = rig.newDirectory();
      generateTpch({ scale, directory });
      await rig.sql.query('SET sql_log_bin = 0');
      await loadGeneratedTpch(rig.sql, 'tpch', directory);
      await rig.sql.query('SET sql_log_bin = 1');
    }
    if (parts.includes('snapshot')) await measureSnapshot(rig);
    if (parts.includes('queries')) await measureChangedQueries(rig, scale);
    if (parts.includes('apply')) await measureApply(rig, flags.integer('rows', 1, 100_000_000));
    if (parts.includes('reads')) await measureServedReads(rig);
    if (parts.includes('sysbench')) await measureFreshness(rig, flags.integer('seconds', 1, 3600));
  } finally {
    await rig.close();
  }
}

const flags = new Options(FLAGS, process.argv.slice(2));
if (flags.wantsHelp) console.log(flags.help());
else await main(flags);
