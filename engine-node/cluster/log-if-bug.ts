import { log } from '../../service/log.js';
import { MyriadError } from '../../sql/errors.js';

/** The leader answers alone after such a failure, so only the log shows it. Unlike a message, a frame quotes no value. */
export function logIfBug(what: string, thrown: unknown): void {
  const { fault, stack = '' } = MyriadError.from(thrown);
  if (fault === 'bug') log(`${what} failed ${/^\s+(at .*)$/m.exec(stack)?.[1] ?? 'internally'}`);
}
