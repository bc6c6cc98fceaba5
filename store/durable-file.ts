import { close, existsSync, openSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { MyriadError } from '../sql/errors.js';

const PRIVATE_AND_SYNCED = { mode: 0o600, flush: true };
/** Each takes a file descriptor. */
const MOST_CLOSING = 256;

let closing = 0;

/** After a crash the file has its old content or all of the new. The new name lasts once its directory is synced. */
export async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const partial = `${path}.partial`;
  try {
    await writeFile(partial, content, PRIVATE_AND_SYNCED);
    await rename(partial, path);
  } catch (thrown) {
    await rm(partial, { force: true });
    throw cannotWrite(path, thrown);
  }
}

export function replaceFileSync(path: string, content: Uint8Array | string): void {
  const partial = `${path}.partial`;
  try {
    writeFileSync(partial, content, PRIVATE_AND_SYNCED);
    renameSync(partial, path);
  } catch (thrown) {
    rmSync(partial, { force: true });
    throw cannotWrite(path, thrown);
  }
}

/** The name goes at once. Freeing the blocks takes far longer, and is left to the closing of the file, on another thread. */
export function removeFile(path: string): void {
  if (closing >= MOST_CLOSING || !existsSync(path)) return rmSync(path, { force: true });
  const file = openSync(path, 'r');
  closing++;
  try {
    unlinkSync(path);
  } finally {
    close(file, () => closing--);
  }
}

export async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  await directory.sync().finally(() => directory.close());
}

export function errorCode(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException).code;
}

/** The disk has refused a write, most often because it is full. */
export class WriteFailure extends MyriadError {}

export function cannotWrite(what: string, thrown: unknown): MyriadError {
  const { message } = thrown as Error;
  const reason = /E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
  return new WriteFailure('unavailable', `cannot write to ${what}: ${reason}`);
}
