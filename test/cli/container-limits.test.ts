import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { defaultMemoryBytes, defaultWorkers } from '../../cli/flags/container-limits.js';

const V1 = '5:memory:/docker/a\n4:cpuset:/other\n3:cpu,cpuacct:/docker/a\n0::/\n';
const v1 = (directory, quota) => ({
  [`${directory}/cpu.cfs_quota_us`]: `${quota}\n`,
  [`${directory}/cpu.cfs_period_us`]: '100000\n',
});

test.each([
  ['no cgroups', '', {}, 16],
  ['v2 in a container', '0::/\n', { 'cpu.max': '250000 100000\n' }, 3],
  ['v2 without a quota', '0::/\n', { 'cpu.max': 'max 100000\n' }, 16],
  ['v2 with a lower quota above', '0::/a/b\n', { 'a/cpu.max': '50000 100000\n', 'a/b/cpu.max': '400000 100000\n' }, 1],
  ['v2 with a quota beyond the cores', '0::/\n', { 'cpu.max': '6400000 100000\n' }, 16],
  ['v1 on the host', V1, { ...v1('cpu', -1), ...v1('cpu/docker/a', 200_000) }, 2],
  ['v1 in a container, which sees its group as the root', V1, v1('cpu', 400_000), 4],
  ['v1 without a quota', V1, v1('cpu', -1), 16],
])('the default workers under %s', (_, groups, files, workers) => {
  const root = mkdtempSync(join(tmpdir(), 'cgroup-'));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  if (groups) write('proc/self/cgroup', groups);
  for (const [path, text] of Object.entries(files)) write(`sys/fs/cgroup/${path}`, text);
  expect(defaultWorkers(root, 16)).toBe(workers);
  rmSync(root, { recursive: true });
});

const MIB = 2 ** 20;

test.each([
  [0, 65_536, 4096],
  [2 ** 44, 2048, 1024],
  [20_480, 65_536, 14_336],
  [1024, 65_536, 512],
  [256, 65_536, 64],
])('the default memory with a limit of %i MiB on a machine of %i is %i', (limit, machine, expected) => {
  expect(defaultMemoryBytes(limit * MIB, machine * MIB)).toBe(expected * MIB);
});
