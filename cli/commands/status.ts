import { ASK_FLAGS, askStore } from '../ask-store.js';
import { defineCommand } from '../command.js';
import { SECRET_HELP } from '../flags/cluster.js';
import type { Options } from '../options.js';

async function run(flags: Options<keyof typeof ASK_FLAGS>): Promise<void> {
  await askStore(flags, (store) => store.tables(), {
    TABLE: ({ database, name }) => `${database}.${name}`,
    STATE: ({ state }) => state,
    ROWS: ({ rows }) => rows,
    LAG: ({ lagMs }) => (lagMs === null ? null : `${lagMs} ms`),
    REASON: ({ reason }) => reason,
  });
}

export default defineCommand({
  summary: "Show each table's state, rows and lag on a running server",
  usage: '[--store URL] [--data DIR] [--json]',
  notes: SECRET_HELP,
  examples: ['myriad status --data mirror', 'MYRIAD_CLUSTER_SECRET=secret myriad status --store http://store:8080'],
  flags: ASK_FLAGS,
  run,
});
