import { getPriority, setPriority } from 'node:os';

/** Lets other threads go first. It does nothing outside Linux, where threads have no priority of their own. */
export function lowerThreadPriority(niceness: number): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), niceness));
}
