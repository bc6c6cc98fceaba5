import { askStore } from '../ask-store.js';

export const summary = "Compare a running server's mirror with the source, and reload what differs";

export async function run(args: string[]): Promise<void> {
  const verdicts = await askStore('verify', args, (store) => store.verify(), {
    TABLE: ({ database, name }) => `${database}.${name}`,
    OUTCOME: ({ outcome }) => outcome,
    REASON: ({ reason }) => reason,
  });
  const unconfirmed = verdicts.filter(({ outcome }) => outcome !== 'same').length;
  if (unconfirmed > 0) throw new Error(`${unconfirmed} of ${verdicts.length} tables were not found to be right`);
}
