import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { MyriadError } from '../sql/errors.js';

/** After a crash the file has its old content or all of the new. The new name lasts once its directory is synced. */
export function replaceFile(path: string, content: Uint8Array | string): void {
  const partial = `${path}.partial`;
  try {
    writeFileSync(partial, content, { mode: 0o600, flush: true });
    renameSync(partial, path);
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
}

export function syncDirectory(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function errorCode(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException).code;
}

export function cannotWrite(what: string, thrown: unknown): MyriadError {
  const { message } = thrown as Error;
  const reason = /E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
  return new MyriadError('unavailable', `cannot write to ${what}: ${reason}`);
}
