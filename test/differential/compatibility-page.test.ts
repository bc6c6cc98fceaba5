import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';

test('the compatibility page lists the functions and collations that there are', () => {
  expect(execFileSync(process.execPath, ['scripts/write-compatibility-page.js', '--check']).toString()).toBe(
    'current\n',
  );
});
