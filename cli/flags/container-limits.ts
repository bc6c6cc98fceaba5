/** What this process may use of its machine. */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { dirname, join } from 'node:path';

const MIB = 2 ** 20;
const USUAL_MEMORY_BYTES = 4096 * MIB;
const LEAST_MEMORY_BYTES = 64 * MIB;
/** Threads, generated code and the store need memory outside the engine's pool. */
const [POOL_SHARE, LEAST_BESIDE_POOL] = [0.7, 512 * MIB];

const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** The CPU quota of a cgroup, v2 or v1, in cores. Without one it is NaN or negative. */
function quotaOf(directory: string): number {
  const v1 = ['cpu.cfs_quota_us', 'cpu.cfs_period_us'].map((name) => read(join(directory, name))).join(' ');
  const [quota, period] = (read(join(directory, 'cpu.max')) || v1).split(' ');
  return Number(quota) / Number(period);
}

/** Node.js 20 sees CPU affinity, but not quotas. Any group above ours may have the least. */
export function defaultWorkers(root = '/', cores = availableParallelism()): number {
  const groups = read(join(root, 'proc/self/cgroup')).matchAll(/^\d+:((?:[^:]*,)?cpu(?:,[^:]*)?|):(\/.*)$/gm);
  const quotas = [...groups].flatMap(([, controllers, path]) => {
    const paths = [path!];
    while (paths.at(-1) !== '/') paths.push(dirname(paths.at(-1)!));
    return paths.map((each) => quotaOf(join(root, 'sys/fs/cgroup', controllers ? 'cpu' : '', each)));
  });
  return Math.ceil(Math.min(cores, ...quotas.filter((quota) => quota > 0)));
}

/** A container's limit is meant for us alone, and a machine is shared. */
export function defaultMemoryBytes(limit = process.constrainedMemory(), machine = totalmem()): number {
  const bytes =
    limit > 0 && limit < machine
      ? Math.min(limit * POOL_SHARE, limit - LEAST_BESIDE_POOL)
      : Math.min(USUAL_MEMORY_BYTES, machine / 2);
  return Math.max(LEAST_MEMORY_BYTES, Math.floor(bytes / MIB) * MIB);
}
