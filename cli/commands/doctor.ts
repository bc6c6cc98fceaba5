import { defineCommand } from '../command.js';
import { type Options, UsageError } from '../options.js';
import { SOURCE_FLAGS, sourceOf } from '../flags/store.js';

const FLAGS = SOURCE_FLAGS;

async function run(flags: Options<keyof typeof FLAGS>): Promise<void> {
  const source = sourceOf(flags);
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

export default defineCommand({
  summary: "Check the source's settings and grants, and print what fixes them",
  usage: '--source URL --databases A,B',
  examples: ['myriad doctor --source mysql://myriad:password@localhost:3306 --databases shop'],
  flags: FLAGS,
  run,
});
