import { isIPv6 } from 'node:net';
import { z } from 'zod';
import type { DemandReport } from '../../engine-node/cluster/demand.js';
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

/** As much of the store's report as scaling needs. */
export type Demand = z.output<typeof demandReport>;

export function readDemand(store: StoreAccess): Promise<Demand | undefined> {
  return read(store, '/demand', demandReport satisfies z.ZodType<Subset<DemandReport>>);
}

export async function readMirror(store: StoreAccess): Promise<MirrorStatus | undefined> {
  return read(store, '/status', z.never());
}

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
