#!/usr/bin/env node
import { readdirSync } from 'node:fs';

/** What each file in `commands/` exports. Only the one that is asked for is loaded. */
interface Command {
  readonly summary: string;
  run(args: string[]): Promise<void> | void;
}

const NAMES = readdirSync(new URL('commands', import.meta.url)).flatMap((file) => /^(.*)\.js$/.exec(file)?.[1] ?? []);

const load = (name: string) => import(`./commands/${name}.js`) as Promise<Command>;

async function main([name = '--help', ...args]: string[]): Promise<void> {
  if (['--help', '-h', 'help'].includes(name)) {
    const lines = await Promise.all(NAMES.map(async (each) => `  ${each.padEnd(10)}${(await load(each)).summary}`));
    return console.log(`Usage: myriad COMMAND [--help]\n\n${lines.join('\n')}`);
  }
  if (!NAMES.includes(name)) throw new Error(`the command must be one of ${NAMES.join(', ')}`);
  await (await load(name)).run(args);
}

try {
  await main(process.argv.slice(2));
} catch (thrown) {
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  console.error(`myriad: ${message.replaceAll('\n', ' ')}`);
  process.exitCode = 1;
}
