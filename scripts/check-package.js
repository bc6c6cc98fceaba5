// Installs Myriad outside the checkout, from a tarball and from a git URL (so as last committed), and runs the demo.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const scratch = mkdtempSync(join(tmpdir(), 'myriad-package-'));
const npm = (...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--loglevel=warn'], { stdio: 'inherit' });

async function servesConsole(url) {
  const page = await (await fetch(url)).text();
  const files = [...page.matchAll(/(?:src|href)="(.+?)"/g)].map(([, file]) => fetch(new URL(file, url)));
  return files.length > 0 && (await Promise.all(files)).every(({ ok }) => ok);
}

async function runDemo(program, cwd) {
  const flags = ['--scale=0.01', '--port=0', '--offline-port=0', '--http-port=0'];
  const demo = spawn(program, ['demo', ...flags], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(demo, 'close');
  let isServed = false;
  for await (const line of createInterface(demo.stdout)) {
    console.log(line);
    const [, url] = /the console at (\S+),/.exec(line) ?? [];
    if (url) isServed = await servesConsole(url).finally(() => demo.kill('SIGINT'));
  }
  const [code] = await closed;
  if (!isServed || code !== 0) throw new Error(`${program} demo failed, or did not serve the console`);
}

async function check(name, specifier) {
  console.log(`Installing from ${name}`);
  const prefix = join(scratch, name);
  mkdirSync(prefix);
  npm('install', '--prefix', prefix, specifier);
  if (existsSync(join(prefix, 'node_modules/typescript'))) throw new Error('a dev dependency was installed');
  await runDemo(join(prefix, 'node_modules/.bin/myriad'), prefix);
}

try {
  npm('pack', '--pack-destination', scratch);
  await check('tarball', join(scratch, readdirSync(scratch)[0]));
  await check('git', `git+${pathToFileURL('.').href}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
