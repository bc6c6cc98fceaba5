import { askStore } from '../ask-store.js';

export const summary = "Show each table's state, rows and lag on a running server";

export async function run(args: string[]): Promise<void> {
  await askStore('status', args, (store) => store.tables(), {
    TABLE: ({ database, name }) => `${database}.${name}`,
    STATE: ({ state }) => state,
    ROWS: ({ rows }) => rows,
    LAG: ({ lagMs }) => (lagMs === null ? null : `${lagMs} ms`),
    REASON: ({ reason }) => reason,
  });
}
