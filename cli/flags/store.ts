import { MIRROR_FLAGS, mirrorSettingsOf } from './mirror.js';
import { type Flag, type Options, UsageError } from '../options.js';
import type { StoreSettings } from '../store-thread.js';

export const SOURCE_FLAGS = {
  source: { value: 'URL', help: 'mysql://user:password@host:port to stand before; without it, standalone' },
  databases: { value: 'A,B', help: "The source's databases to mirror" },
  ...MIRROR_FLAGS,
} satisfies Record<string, Flag>;

export const STORE_FLAGS = {
  data: { value: 'DIR', help: 'Where the columnar data is kept' },
  ...SOURCE_FLAGS,
} satisfies Record<string, Flag>;

export function sourceUrlOf(flags: Pick<Options<'source'>, 'optional'>): string | undefined {
  const url = flags.optional('source');
  if (url === undefined) return undefined;
  if (!URL.canParse(url) || new URL(url).protocol !== 'mysql:' || new URL(url).hostname === '') {
    throw new UsageError(
      '--source must look like mysql://user:password@host:port, with special characters percent-encoded',
    );
  }
  return url;
}

export function sourceOf(
  flags: Pick<Options<keyof typeof SOURCE_FLAGS>, 'optional' | 'text' | 'integer'>,
): StoreSettings['source'] {
  const url = sourceUrlOf(flags);
  if (url === undefined) {
    const stray = (['databases', 'include', 'exclude'] as const).find((flag) => flags.optional(flag) !== undefined);
    if (stray) throw new UsageError(`--${stray} needs --source`);
    return undefined;
  }
  const databases = flags
    .text('databases')
    .split(',')
    .map((name) => name.trim());
  if (databases.includes('')) throw new UsageError('--databases must be names with commas between them');
  return { url, databases, ...mirrorSettingsOf(flags, databases) };
}
