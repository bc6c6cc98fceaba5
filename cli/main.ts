#!/usr/bin/env node
import { readdirSync, readFileSync } from 'node:fs';
import { EXAMPLES } from './examples.js';
import { UsageError } from './options.js';

/** What each file in `commands/` exports. Only the one that is asked for is loaded. */
interface Command {
  readonly summary: string;
  run(args: string[]): Promise<void> | void;
}

const NAMES = readdirSync(new URL('commands', import.meta.url)).flatMap((file) => /^(.*)\.js$/.exec(file)?.[1] ?? []);
const HELP_FLAGS = ['--help', '-h'];
const ExitCode = { failure: 1, usage: 2 } as const;

const load = (name: string) => import(`./commands/${name}.js`) as Promise<Command>;

function printExamples(examples: readonly string[] = []): void {
  if (examples.length > 0) console.log(`\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

async function printOverview(): Promise<void> {
  const lines = await Promise.all(NAMES.map(async (name) => `  ${name.padEnd(10)}${(await load(name)).summary}`));
  console.log(`Usage: myriad COMMAND [--help]\n       myriad --version\n\n${lines.join('\n')}`);
  printExamples(['demo', 'load', 'query', 'serve'].map((name) => EXAMPLES[name]![0]!));
  console.log('\nThe exit code is 0 on success, 1 on failure, and 2 for a mistake in the command line.');
}

function printVersion(): void {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  console.log(`myriad ${(JSON.parse(manifest) as { version: string }).version}`);
}

async function main([name = '--help', ...args]: string[]): Promise<void> {
  if (name === 'help') return main([...args.slice(0, 1), '--help']);
  if (HELP_FLAGS.includes(name)) return printOverview();
  if (['--version', '-V', 'version'].includes(name)) return printVersion();
  if (!NAMES.includes(name)) throw new UsageError(`the command must be one of ${NAMES.join(', ')}`);
  await (await load(name)).run(args);
  if (args.some((arg) => HELP_FLAGS.includes(arg))) printExamples(EXAMPLES[name]);
}

// A reader such as `head` has all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await main(process.argv.slice(2));
} catch (thrown) {
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  console.error(`myriad: ${message.replaceAll('\n', ' ')}`);
  process.exitCode = thrown instanceof UsageError ? ExitCode.usage : ExitCode.failure;
}
