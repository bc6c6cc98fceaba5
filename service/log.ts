import { isatty } from 'node:tty';

/** Asked by number, since a worker thread's `process.stderr` never says that it is a terminal. */
const STANDARD_ERROR = 2;

/** One line on standard error: text on a terminal, JSON elsewhere. Callers keep passwords and SQL literals out of it. */
export function log(message: string): void {
  const time = new Date().toISOString();
  process.stderr.write(`${isatty(STANDARD_ERROR) ? `${time} ${message}` : JSON.stringify({ time, message })}\n`);
}
