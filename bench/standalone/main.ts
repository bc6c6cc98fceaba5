/** Times `myriad load` on a generated CSV file, and `myriad query` from its start to its exit. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Options } from '../../cli/options.js';
import { MAIN } from '../../test/support/myriad.js';

const FLAGS = { megabytes: { value: 'N', help: 'The size of the CSV file', default: '1000' } };
const QUERY_RUNS = 9;
const ROWS_PER_WRITE = 10_000;
const WORDS = 'late early boxed fragile gift urgent return repeat bulk sample north south door desk call ring'.split(
  ' ',
);
const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.log(JSON.stringify(process.resourceUsage())))`;

let seed = 1;
const below = (limit: number): number => (seed = (seed * 48_271) % 2_147_483_647) % limit;
const word = (): string => WORDS[below(WORDS.length)]!;
const two = (limit: number, least = 0): string => String(below(limit) + least).padStart(2, '0');

function line(id: number): string {
  const day = `20${two(15, 10)}-${two(12, 1)}-${two(28, 1)}`;
  const amounts = [below(50) + 1, `${below(10_000)}.${two(100)}`, `0.${two(20)}`];
  const note = `"${word()} ${word()}, ${word()} ${word()} ${word()} #${below(100_000)}"`;
  return `${[id, below(1_000_000), `SKU-${below(20_000)}`, ...amounts, day, `${day} ${two(24)}:${two(60)}:${two(60)}`, word(), note].join()}\n`;
}

function generate(path: string, bytes: number): number {
  writeFileSync(path, 'id,customer,product,quantity,price,discount,day,shipped,status,note\n');
  let rows = 0;
  while (statSync(path).size < bytes)
    appendFileSync(path, Array.from({ length: ROWS_PER_WRITE }, () => line(++rows)).join(''));
  return rows;
}

function timed(nodeArgs: string[]): { seconds: number; output: string[] } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, nodeArgs, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, output: stdout.trim().split('\n') };
}

function measure(directory: string, megabytes: number): void {
  const where = ['--data', join(directory, 'data'), '--database', 'bench'];
  const [large, small] = [join(directory, 'large.csv'), join(directory, 'small.csv')];
  const rows = generate(large, megabytes * 1e6);
  const load = timed(['--import', REPORT_USAGE, MAIN, 'load', ...where, large]);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(load.output.at(-1)!) as NodeJS.ResourceUsage;
  const size = statSync(large).size / 1e6;
  const query = (sql: string) => timed([MAIN, 'query', ...where, '--format', 'csv', sql]);
  if (query('SELECT COUNT(DISTINCT id) FROM large').output[1] !== String(rows)) throw new Error('rows are missing');
  console.log(
    `load: ${size.toFixed(0)} MB, ${rows} rows, in ${load.seconds.toFixed(1)} s: ${(size / load.seconds).toFixed(0)} MB/s`,
  );
  console.log(
    `      ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, at most ${(maxRSS / 1024).toFixed(0)} MiB of memory`,
  );

  generate(small, 1e6);
  timed([MAIN, 'load', ...where, small]);
  const sql = 'SELECT status, SUM(price) FROM small GROUP BY status';
  const times = Array.from({ length: QUERY_RUNS }, () => query(sql).seconds).sort((a, b) => a - b);
  console.log(`query: median ${times[QUERY_RUNS >> 1]!.toFixed(2)} s, slowest ${times.at(-1)!.toFixed(2)} s`);
}

const megabytes = new Options(FLAGS, process.argv.slice(2)).integer('megabytes', 1, 100_000);
const scratch = mkdtempSync(join(tmpdir(), 'myriad-bench-'));
try {
  measure(scratch, megabytes);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
