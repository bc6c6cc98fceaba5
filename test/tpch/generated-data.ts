import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Connection } from 'mysql2/promise';
import { generateTpch } from '../../cli/tpch/generate.js';
import { loadGeneratedTpch } from '../support/tpch.js';

export async function generateInto(connection: Connection, database: string, scale: number) {
  const directory = mkdtempSync(join(tmpdir(), 'myriad-tpch-'));
  try {
    generateTpch({ scale, directory });
    await loadGeneratedTpch(connection, database, directory);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
