import { type Flag, Options, UsageError } from '../options.js';
import { ProgressBar } from '../progress-bar.js';
import { type GenerateOptions, generateTpch, parseScale } from '../tpch/generate.js';

const USAGE = 'Usage: myriad generate tpch [--scale 1] --out DIR';
const FLAGS = {
  scale: { value: 'N', help: 'The scale factor: 1 is about a gigabyte', default: '1' },
  out: { value: 'DIR', help: 'Where to write NAME.tbl for each table, with | between fields' },
} satisfies Record<string, Flag>;

export const summary = 'Write benchmark data to files';

export async function run(args: string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h'))
    return console.log(`${USAGE}\n\n${new Options(FLAGS, []).help()}`);
  if (args[0] !== 'tpch') throw new UsageError(USAGE);
  const flags = new Options(FLAGS, args.slice(1));
  generateWithProgress({ scale: parseScale(flags.text('scale')), directory: flags.text('out') });
}

export function generateWithProgress(options: GenerateOptions): void {
  const bar = new ProgressBar(`Generating TPC-H at scale ${options.scale}`);
  generateTpch({ ...options, onProgress: (fraction) => bar.update(fraction) });
  bar.finish();
}
