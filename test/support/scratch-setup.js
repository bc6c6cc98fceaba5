import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the run a temporary directory of its own. It goes only at the very end, when no server is writing to it. */
export default function useScratchDirectory() {
  const scratch = mkdtempSync(join(tmpdir(), 'myriad-'));
  process.env.TMPDIR = scratch;
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
}
