import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { MyriadError } from '../sql/errors.js';

/** The secret kept in a file, which is generated on first use. */
export async function storedSecret(file: string): Promise<string> {
  try {
    await writeFile(file, `${randomBytes(18).toString('base64url')}\n`, { flag: 'wx', mode: 0o600 });
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== 'EEXIST') throw thrown;
  }
  const secret = (await readFile(file, 'utf8')).trim();
  // A file cut short by a crash must not let everyone in.
  if (secret === '') throw new MyriadError('unavailable', `${file} is empty: delete it to have it generated again`);
  return secret;
}
