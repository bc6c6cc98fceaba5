import { closeSync, existsSync, openSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { append } from '../../engine-node/runtime/spill-file.js';

(existsSync('/dev/full') ? test : test.skip)('a full disk is named as the cause', () => {
  const descriptor = openSync('/dev/full', 'w');
  const file = { descriptor, size: new BigInt64Array(1), total: new BigInt64Array(1), mostBytes: 100 };
  expect(() => [...append(file, new Int32Array(1))]).toThrow('cannot spill to --spill-dir: its disk is full');
  closeSync(descriptor);
});
