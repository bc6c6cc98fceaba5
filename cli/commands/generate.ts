import { defineCommand } from '../command.js';
import { type Flag, type Options, UsageError } from '../options.js';
import { ProgressBar } from '../progress-bar.js';
import { type GenerateOptions, generateTpch, parseScale } from '../tpch/generate.js';

const FLAGS = {
  scale: { value: 'N', help: 'The scale factor: 1 is about a gigabyte', default: '1' },
  out: { value: 'DIR', help: 'Where to write NAME.tbl for each table, with | between fields' },
} satisfies Record<string, Flag>;

async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
  if (flags.operands.join() !== 'tpch') throw new UsageError('name the data set, which must be tpch (see --help)');
  generateWithProgress({ scale: parseScale(flags.text('scale')), directory: flags.text('out') });
}

export function generateWithProgress(options: GenerateOptions): void {
  const bar = new ProgressBar(`Generating TPC-H at scale ${options.scale}`);
  generateTpch({ ...options, onProgress: (fraction) => bar.update(fraction) });
  bar.finish();
}

export default defineCommand({
  summary: 'Write benchmark data to files',
  usage: 'tpch [--scale 1] --out DIR',
  examples: ['myriad generate tpch --scale 1 --out tpch-files'],
  flags: FLAGS,
  takesOperands: true,
  run,
});
