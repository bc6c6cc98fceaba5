// Installs the programs that the tests start for themselves, unless they are here already.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { exitWith, runCommand } from './run-command.js';

const PROGRAM_BY_PACKAGE = {
  'mariadb-server': 'mariadbd',
  'redis-server': 'redis-server',
  openssl: 'openssl',
  chromium: 'chromium',
};

// Debian keeps servers in a directory that only root has on its path.
const searchPath = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
const hasProgram = (name) => searchPath.some((directory) => existsSync(join(directory, name)));

function install(packages) {
  const isRoot = process.getuid?.() === 0;
  if (!hasProgram('apt-get') || !(isRoot || hasProgram('sudo'))) return false;
  console.error(`The tests need ${packages.join(' and ')}. Installing with ${isRoot ? '' : 'sudo '}apt-get...`);
  const aptGet = (...args) =>
    runCommand(isRoot ? 'env' : 'sudo', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', ...args]);
  // One unreachable repository fails the update, yet the packages may still be found.
  aptGet('update');
  return aptGet('install', '--yes', '--no-install-recommends', ...packages);
}

const missing = Object.keys(PROGRAM_BY_PACKAGE).filter((name) => !hasProgram(PROGRAM_BY_PACKAGE[name]));
if (missing.length > 0 && !install(missing)) {
  exitWith(
    `The tests need ${missing.join(' and ')}, which could not be installed here (that takes apt-get, and root or sudo).\n` +
      `Put ${missing.map((name) => PROGRAM_BY_PACKAGE[name]).join(' and ')} on the PATH with your package manager, then run this again.`,
  );
}
