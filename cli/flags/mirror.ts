import { DEFAULT_VERIFY_INTERVAL_S, parsePattern } from '../../mirror/selection.js';
import type { Source } from '../../mirror/source.js';
import { type Flag, type Options, UsageError } from '../options.js';

export const MIRROR_FLAGS = {
  include: { value: 'PATTERN', repeats: true, help: 'Mirror only DATABASE.TABLE[.COLUMN]; * and ? are wildcards' },
  exclude: { value: 'PATTERN', repeats: true, help: 'Do not mirror DATABASE.TABLE[.COLUMN]' },
  'verify-interval': {
    value: 'N',
    help: 'Seconds between background comparisons with the source; 0 for none',
    default: String(DEFAULT_VERIFY_INTERVAL_S),
  },
} satisfies Record<string, Flag>;

const LONGEST_INTERVAL_S = 14 * 86_400;

export function mirrorSettingsOf(
  flags: Pick<Options<keyof typeof MIRROR_FLAGS>, 'optional' | 'integer'>,
  databases: readonly string[],
): Omit<Source, 'url' | 'databases'> {
  const patterns = (flag: 'include' | 'exclude'): string[] =>
    (flags.optional(flag)?.split(',') ?? []).map((spaced) => {
      const text = spaced.trim();
      const [database] = parsePattern(text) ?? [];
      if (!database) throw new UsageError(`--${flag} must be DATABASE.TABLE or DATABASE.TABLE.COLUMN, not '${text}'`);
      // `users.password` would otherwise exclude nothing, silently.
      if (!databases.some((name) => database.test(name))) {
        throw new UsageError(`--${flag} '${text}' does not start with one of --databases`);
      }
      return text;
    });
  const verifyIntervalSeconds = flags.integer('verify-interval', 0, LONGEST_INTERVAL_S);
  return { include: patterns('include'), exclude: patterns('exclude'), verifyIntervalSeconds };
}
