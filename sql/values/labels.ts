import type { EnumType } from '../types.js';
import { type Exact, exact } from './exact.js';

/**
 * How a reader is given the ENUM value 0, which a lenient sql_mode stores for an unknown label. The server prints it as
 * the empty string, but that can be a label too, whereas no label ends in a space.
 */
export const NO_LABEL = ' ';

/** An ENUM's label, or a SET's members with commas between. */
export function labelOf(value: Exact, { labels, isSet }: EnumType): string {
  if (!isSet) return labels[Number(value) - 1] ?? '';
  return labels.filter((_, bit) => (BigInt(value) >> BigInt(bit)) & 1n).join();
}

/** The inverse of `labelOf`. */
export function labelReader({ labels, isSet }: EnumType): (text: string) => Exact | undefined {
  const positions = new Map(labels.map((label, position) => [label, position]));
  if (!isSet) return (text) => (positions.has(text) ? positions.get(text)! + 1 : text.trim() ? undefined : 0);
  return (text) => {
    const members = text === '' ? [] : text.split(',');
    if (!members.every((member) => positions.has(member))) return undefined;
    return exact(members.reduce((bits, member) => bits | (1n << BigInt(positions.get(member)!)), 0n));
  };
}
