#!/usr/bin/env node

interface Command {
  readonly help: string;
  /** Each command loads only what it needs. */
  load(): Promise<(args: string[]) => Promise<void> | void>;
}

const COMMANDS = new Map<string, Command>([
  [
    'serve',
    { help: 'Run proxy, store and engine in one process', load: async () => (await import('./serve.js')).serveCommand },
  ],
  [
    'demo',
    {
      help: 'Generate sample data, time some queries, and keep serving',
      load: async () => (await import('./demo.js')).demoCommand,
    },
  ],
  [
    'generate',
    { help: 'Write benchmark data to files', load: async () => (await import('./generate.js')).generateCommand },
  ],
]);

async function main([name = '--help', ...args]: string[]): Promise<void> {
  if (['--help', '-h', 'help'].includes(name)) {
    const lines = [...COMMANDS].map(([command, { help }]) => `  ${command.padEnd(10)}${help}`);
    return console.log(`Usage: myriad COMMAND [--help]\n\n${lines.join('\n')}`);
  }
  const command = COMMANDS.get(name);
  if (!command) throw new Error(`the command must be one of ${[...COMMANDS.keys()].join(', ')}`);
  const run = await command.load();
  await run(args);
}

try {
  await main(process.argv.slice(2));
} catch (thrown) {
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  console.error(`myriad: ${message.replaceAll('\n', ' ')}`);
  process.exitCode = 1;
}
