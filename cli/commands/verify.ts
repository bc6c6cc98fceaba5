import { ASK_FLAGS, askStore } from '../ask-store.js';
import { defineCommand } from '../command.js';
import { SECRET_HELP } from '../flags/cluster.js';
import type { Options } from '../options.js';

async function run(flags: Options<keyof typeof ASK_FLAGS>): Promise<void> {
  const verdicts = await askStore(flags, (store) => store.verify(), {
    TABLE: ({ database, name }) => `${database}.${name}`,
    OUTCOME: ({ outcome }) => outcome,
    REASON: ({ reason }) => reason,
  });
  const unconfirmed = verdicts.filter(({ outcome }) => outcome !== 'same').length;
  if (unconfirmed > 0) throw new Error(`${unconfirmed} of ${verdicts.length} tables were not found to be right`);
}

export default defineCommand({
  summary: "Compare a running server's mirror with the source, and reload what differs",
  usage: '[--store URL] [--data DIR] [--json]',
  notes: SECRET_HELP,
  examples: ['myriad verify --data mirror'],
  flags: ASK_FLAGS,
  run,
});
