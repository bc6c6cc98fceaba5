import { Text } from '../../values/text.js';
import type { Signature } from '../operation.js';

const REMEMBERED = { count: 512, bytes: 128 };

/** Gives what `prepare` makes of an argument. That is mostly a constant, or one of a joined table's few rows. */
export function preparing<Prepared>(
  { value }: Signature['args'][number],
  prepare: (text: Text) => Prepared,
): (text: Text) => Prepared {
  const fixed = value instanceof Uint8Array ? prepare(Text.of(value)) : undefined;
  if (fixed !== undefined) return () => fixed;
  const known = new Map<string, Prepared>();
  return (text) => {
    // With more, looking them up misses the processor's cache, and costs more than it saves.
    if (text.length > REMEMBERED.bytes || known.size > REMEMBERED.count) return prepare(text);
    const key = text.toString('latin1');
    let prepared = known.get(key);
    if (prepared === undefined) known.set(key, (prepared = prepare(text)));
    return prepared;
  };
}
