import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { MyriadError } from '../sql/errors.js';

const PRIVATE_AND_SYNCED = { mode: 0o600, flush: true };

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
