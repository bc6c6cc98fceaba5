import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAIN } from '../support/myriad.js';

export function newPath(name: string): string {
  return join(mkdtempSync(join(tmpdir(), 'files-')), name);
}

export function fileWith(content: string | Uint8Array, name = 't.csv'): string {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export function myriad(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8' });
}
