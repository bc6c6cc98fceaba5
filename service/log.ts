/** One line on standard error. Callers keep passwords and SQL literals out of it. */
export function log(message: string): void {
  process.stderr.write(`${new Date().toISOString()} ${message}\n`);
}
