/**
 * Each backend numbers its connections from 1, so where a client may land on any of several it is told an alias: the
 * real id plus an offset that depends only on the backend's address. Every proxy can undo that, with nothing shared.
 */
import { createHash } from 'node:crypto';
import type { Backend } from './backend.js';

/** Aliases are from this to twice this, which drivers that hold ids as signed 32-bit integers can take. */
export const ALIASES = 2 ** 30;

function offsetOf({ name }: Backend): number {
  return createHash('sha256').update(name).digest().readUInt32LE() % ALIASES;
}

export function aliasOf(backend: Backend, connectionId: number): number {
  return ALIASES + ((connectionId + offsetOf(backend)) % ALIASES);
}

export function mayBeAlias(id: number): boolean {
  return id >= ALIASES && id < 2 * ALIASES;
}

/** The real id modulo `ALIASES`, if the alias is of this backend. Otherwise a number that is almost surely not in use. */
export function idBehind(alias: number, backend: Backend): number {
  return (alias - offsetOf(backend)) % ALIASES;
}

/** Names a connection to every proxy. */
export function connectionKey({ name }: Backend, connectionId: number): string {
  return `${name}/${connectionId}`;
}
