import { isIPv6 } from 'node:net';
import { z } from 'zod';
import type { DemandReport } from '../../engine-node/cluster/demand.js';
import type { TableState } from '../../store/client.js';
import type { MirrorStatus } from '../api/status.js';
import { HTTP_PORT } from '../resources/naming.js';

export interface StoreAccess {
  readonly address: string;
  readonly secret: string;
}

const TIMEOUT_MS = 1500;

// A spec may name any image, so what a store answers is checked: one cluster must not be able to crash the operator.
const amount = z.number().nonnegative();
const workload = z.object({ queued: amount, running: amount });
const demandReport = z.object({
  workloads: z.object({ online: workload, offline: workload }),
  nodes: z.array(
    z.object({
      name: z.string(),
      busyWorkers: amount,
      queries: amount,
      cpu: amount,
      cacheBytes: amount,
      idleMs: amount,
      draining: z.boolean(),
    }),
  ),
  online: z.object({ selectsPerSecond: amount, unservedPerSecond: amount }),
});

const tableStates = z.array(
  z.object({
    state: z.enum(['ready', 'loading', 'waiting', 'excluded']),
    rows: amount.nullable(),
    lagMs: amount.nullable(),
  }),
);

/** As much of the store's report as scaling needs. */
export type Demand = z.output<typeof demandReport>;

export function readDemand(store: StoreAccess): Promise<Demand | undefined> {
  return read(store, '/demand', demandReport satisfies z.ZodType<Subset<DemandReport>>);
}

export async function readMirror(store: StoreAccess): Promise<MirrorStatus | undefined> {
  const all = await read(store, '/tables', tableStates satisfies z.ZodType<Subset<TableState[]>>);
  if (!all) return undefined;
  const ready = all.filter(({ state }) => state === 'ready');
  const rows = ready.reduce((sum, table) => sum + (table.rows ?? 0), 0);
  return {
    tables: all.filter(({ state }) => state !== 'excluded').length,
    readyTables: ready.length,
    // Coarse, so that a busy source does not mean a write to the status each time.
    rows: Math.round(Number(rows.toPrecision(2))),
    lagSeconds: Math.floor(ready.reduce((worst, { lagMs }) => Math.max(worst, lagMs ?? 0), 0) / 1000),
  };
}

/** Makes the compiler check a schema against the type that the store serves. */
type Subset<T> = { [Key in keyof T]?: Subset<T[Key]> };

/** Undefined if the store does not answer, or cannot say. */
async function read<T>({ address, secret }: StoreAccess, path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const url = `http://${isIPv6(address) ? `[${address}]` : address}:${HTTP_PORT}${path}`;
  const headers = { authorization: `Bearer ${secret.trim()}` };
  const answer: unknown = await fetch(url, { headers, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.json())
    .catch(() => undefined);
  return schema.safeParse(answer).data;
}
