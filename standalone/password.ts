import { join } from 'node:path';
import { storedSecret } from '../service/stored-secret.js';

export function passwordFile(dataDirectory: string): string {
  return join(dataDirectory, 'root-password');
}

/** The password kept in the data directory, which is generated on first use. */
export function storedPassword(dataDirectory: string): Promise<string> {
  return storedSecret(passwordFile(dataDirectory));
}
