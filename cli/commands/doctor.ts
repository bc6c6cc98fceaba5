import { type Flag, Options, UsageError } from '../options.js';
import { sourceOf, STORE_FLAGS } from '../store-flags.js';

const { data: _data, 'verify-interval': _interval, ...FLAGS } = STORE_FLAGS satisfies Record<string, Flag>;

export const summary = "Check the source's settings and grants, and print what fixes them";

export async function run(args: string[]): Promise<void> {
  const flags = new Options(FLAGS, args);
  if (flags.wantsHelp) return console.log(`Usage: myriad doctor --source URL --databases A,B\n\n${flags.help()}`);
  const source = sourceOf(new Options(STORE_FLAGS, args));
  if (!source) throw new UsageError('--source (or MYRIAD_SOURCE) is required');
  const { examine } = await import('../../mirror/doctor.js');
  const findings = await examine(source);
  // Only the fixes are not comments, so that the output can be run as it is.
  for (const { level, text, statements = [] } of findings) {
    console.log(
      [`-- ${level}: ${text.replace(/[\r\n]/g, ' ')}`, ...statements.map((statement) => `${statement};`)].join('\n'),
    );
  }
  const problems = findings.filter(({ level }) => level === 'problem').length;
  if (problems > 0) throw new Error(`the source has ${problems} ${problems === 1 ? 'problem' : 'problems'} to fix`);
  console.log('-- The source can be mirrored.');
}
