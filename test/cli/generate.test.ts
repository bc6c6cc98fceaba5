import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import generate from '../../cli/commands/generate.js';
import { tpchSchemas } from '../../cli/tpch/schema.js';

const scratch = mkdtempSync(join(tmpdir(), 'myriad-generate-'));
afterAll(() => rmSync(scratch, { recursive: true }));

async function generatedFiles(name: string) {
  const out = join(scratch, name);
  await generate.run('generate', ['tpch', '--scale', '0.001', '--out', out]);
  return Object.fromEntries(readdirSync(out).map((file) => [file, readFileSync(join(out, file), 'utf8')]));
}

test('writes a file for each table, with a field for each column, the same every time', async () => {
  const files = await generatedFiles('first');
  for (const { name, columns } of tpchSchemas('tpch')) {
    const lines = files[`${name}.tbl`]!.split('\n').slice(0, -1);
    expect(new Set(lines.map((line) => line.split('|').length))).toEqual(new Set([columns.length]));
  }
  expect(await generatedFiles('second')).toEqual(files);
});

test.each([
  [['tpch'], /--out .* is required/],
  [['tpcds', '--out', scratch], /must be tpch/],
  [['tpch', '--out', scratch, '--scale', '0'], /--scale must be/],
  [['tpch', '--out', scratch, '--scale', 'large'], /--scale must be/],
])('refuses bad arguments (%#)', async (args, message) => {
  await expect(generate.run('generate', args)).rejects.toThrow(message);
});
