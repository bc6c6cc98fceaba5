import { parseArgs } from 'node:util';
import { ProgressBar } from './progress-bar.js';
import { type GenerateOptions, generateTpch, parseScale } from './tpch/generate.js';

export function generateCommand(args: string[]): void {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { scale: { type: 'string', default: '1' }, out: { type: 'string' } },
  });
  if (positionals.join(' ') !== 'tpch' || !values.out) {
    throw new Error('Usage: myriad generate tpch [--scale 1] --out DIRECTORY');
  }
  generateWithProgress({ scale: parseScale(values.scale), directory: values.out });
}

export function generateWithProgress(options: GenerateOptions): void {
  const bar = new ProgressBar(`Generating TPC-H at scale ${options.scale}`);
  generateTpch({ ...options, onProgress: (fraction) => bar.update(fraction) });
  bar.finish();
}
