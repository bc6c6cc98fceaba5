import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Jest runs this file from the source tree, and the benchmark runs it from `dist`. */
export const MAIN = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../dist/cli/main.js' : '../../cli/main.js', import.meta.url),
);

export interface Child {
  readonly pid: number;
  /** Rejects if it exits first. */
  readonly ready: Promise<void>;
  /** Resolves to the exit code. */
  readonly exited: Promise<number | null>;
  /** What it has printed so far. */
  readonly log: () => string;
  signal(name: NodeJS.Signals): void;
  /** Sends SIGTERM unless told otherwise, and waits for the exit. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface Role extends Child {
  /** From a log line such as "HTTP port 8080". */
  readonly portOf: (name: string) => number;
}

/** A program that is ready once it has printed `readyText`, and that does not outlive this process. */
export function startChild(program: string, args: readonly string[], readyText: string, env = process.env): Child {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = (): void => void child.kill('SIGKILL');
  process.setMaxListeners(0).once('exit', kill);
  const exited = new Promise<number | null>((resolve) => child.once('close', resolve));
  void exited.then(() => process.off('exit', kill));

  let log = '';
  const ready = new Promise<void>((resolve, reject) => {
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding('utf8').on('data', (text: string) => (log += text).includes(readyText) && resolve());
    }
    child.once('error', reject);
    void exited.then(() => reject(new Error(`It did not start: ${log}`)));
  });
  // Callers need not wait for it.
  ready.catch(() => undefined);
  return {
    pid: child.pid!,
    ready,
    exited,
    log: () => log,
    signal: (name) => void child.kill(name),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await exited;
    },
  };
}

/** Runs a command of the built `myriad`, with no `MYRIAD_*` variables but those given. */
export function startRole(args: readonly string[], variables: NodeJS.ProcessEnv = {}): Role {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MYRIAD_'));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const child = startChild(process.execPath, [MAIN, ...args], '"message":"Ready"', env);
  return { ...child, portOf: (name) => Number(new RegExp(`${name} port (\\d+)`).exec(child.log())?.[1]) };
}
