import { spawnSync } from 'node:child_process';

/** Runs a command in view of the user, and says whether it succeeded. Its output goes to stderr, being only progress. */
export function runCommand(command, args) {
  return spawnSync(command, args, { stdio: ['inherit', process.stderr, 'inherit'] }).status === 0;
}

export function exitWith(message) {
  console.error(message);
  process.exit(1);
}
