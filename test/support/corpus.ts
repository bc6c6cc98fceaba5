import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Data and queries that others wrote. They are not part of the project, but may lie beside the clone. */
const CORPUS = fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

/** Tests that need the corpus are skipped without it. */
export const hasCorpus = existsSync(CORPUS);

export function corpusPath(...parts: string[]): string {
  return join(CORPUS, ...parts);
}
