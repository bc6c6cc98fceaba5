import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MyriadError } from '../sql/errors.js';

export function passwordFile(dataDirectory: string): string {
  return join(dataDirectory, 'root-password');
}

/** The password kept in the data directory, which is generated on first use. */
export async function storedPassword(dataDirectory: string): Promise<string> {
  const file = passwordFile(dataDirectory);
  try {
    await writeFile(file, `${randomBytes(18).toString('base64url')}\n`, { flag: 'wx', mode: 0o600 });
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== 'EEXIST') throw thrown;
  }
  const password = (await readFile(file, 'utf8')).trim();
  // A file cut short by a crash must not open the account.
  if (password === '') throw new MyriadError('unavailable', `${file} is empty: delete it to get a new password`);
  return password;
}
