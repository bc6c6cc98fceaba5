#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { RELEASE } from '../service/release.js';
import { type Command, examplesText } from './command.js';
import { UsageError } from './options.js';

const NAMES = readdirSync(new URL('commands', import.meta.url)).flatMap((file) => /^(.*)\.js$/.exec(file)?.[1] ?? []);
const FIRST_STEPS = ['demo', 'load', 'query', 'serve'];
const ExitCode = { failure: 1, usage: 2 } as const;

/** Only the command that is asked for is loaded. */
async function load(name: string): Promise<Command> {
  return ((await import(`./commands/${name}.js`)) as { default: Command }).default;
}

async function printOverview(): Promise<void> {
  const lines = await Promise.all(NAMES.map(async (name) => `  ${name.padEnd(10)}${(await load(name)).summary}`));
  const examples = await Promise.all(FIRST_STEPS.map(async (name) => (await load(name)).examples[0]!));
  console.log(`Usage: myriad COMMAND [--help]\n       myriad --version\n\n${lines.join('\n')}\n`);
  console.log(`${examplesText(examples)}\n`);
  console.log('Each flag has a variable, such as MYRIAD_HTTP_PORT for --http-port.');
  console.log('The exit code is 0 on success, 1 on failure, and 2 for a mistake in the command line.');
}

async function main([name = '--help', ...args]: string[]): Promise<void> {
  if (name === 'help') return main([...args.slice(0, 1), '--help']);
  if (['--help', '-h'].includes(name)) return printOverview();
  if (['--version', '-V', 'version'].includes(name)) return console.log(`myriad ${RELEASE}`);
  if (!NAMES.includes(name)) throw new UsageError(`the command must be one of ${NAMES.join(', ')}`);
  await (await load(name)).run(name, args);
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
