import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MyriadError } from '../sql/errors.js';
import { replaceFile, syncDirectory } from './durable-file.js';
import type { ObjectName, Version } from './version.js';

export const FORMAT = 1;
const FILE = 'manifest.json';

/** A point in a source's binlog. Two equal positions mean that nothing was written in between. */
export interface SourcePosition {
  /** Names the server and the run of its log, since a file and an offset can recur after a reset. */
  readonly history: string;
  readonly file: string;
  readonly offset: number;
}

export interface Contents extends Pick<Version, 'caseSensitiveNames' | 'tables' | 'unavailable'> {
  /** What a mirror is a copy of. Absent when standalone, and until there is a copy. */
  readonly source?: { readonly databases: readonly string[]; readonly position: SourcePosition };
}

export interface Manifest extends Contents {
  readonly format: number;
  readonly standalone: boolean;
}

export function readManifest(directory: string): Manifest | undefined {
  const path = join(directory, FILE);
  if (!existsSync(path)) return undefined;
  const manifest = parse(readFileSync(path, 'utf8'));
  if (manifest?.format !== undefined && manifest.format > FORMAT) {
    const formats = `it has format ${manifest.format}, and this one reads format ${FORMAT}`;
    throw new MyriadError('unavailable', `the data directory ${directory} needs a newer Myriad: ${formats}`);
  }
  if (manifest?.format !== FORMAT || !Array.isArray(manifest.tables)) {
    throw new MyriadError('unavailable', `${path} is damaged, or is not a Myriad manifest`);
  }
  return manifest as Manifest;
}

function parse(json: string): Partial<Manifest> | null {
  try {
    return JSON.parse(json) as Partial<Manifest> | null;
  } catch {
    return null;
  }
}

export function writeManifest(directory: string, manifest: Manifest): void {
  replaceFile(join(directory, FILE), JSON.stringify(manifest));
  syncDirectory(directory);
}

export function objectsOf({ tables }: Pick<Version, 'tables'>): ObjectName[] {
  return tables
    .flatMap(({ summaries, segments }) => [
      ...summaries.map(({ dictionary }) => dictionary),
      ...segments.flatMap(({ columns, deletes }) => [...columns, deletes]),
    ])
    .flatMap((holder) => (holder ? [holder.object] : []));
}
