import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { MAIN } from '../support/myriad.js';

const scratch = mkdtempSync(join(tmpdir(), 'myriad-files-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export function newPath(name: string): string {
  return join(mkdtempSync(join(scratch, 'test-')), name);
}

export function fileWith(content: string | Uint8Array, name = 't.csv'): string {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export function myriad(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8' });
}
