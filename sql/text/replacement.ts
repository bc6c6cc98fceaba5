import { decline } from '../errors.js';
import type { RegularExpression } from './regular-expression.js';

/** A reference to a group, an escaped character, or plain text. A backslash at the very end is dropped. */
const PIECES = {
  mariadb: /\\(?<group>\d)|\\(?<escaped>.?)|[^\\]+/gsu,
  mysql: /\$(?<group>\p{Nd}*)|\\(?<escaped>.?)|[^\\$]+/gsu,
};

/** What REGEXP_REPLACE puts in place of a match. */
export function replacementOf(
  written: string,
  { keptGroups }: RegularExpression,
  flavor: keyof typeof PIECES,
): (found: RegExpExecArray) => string {
  if (!/[\\$]/.test(written)) return () => written;
  const pieces = Array.from(written.matchAll(PIECES[flavor]), ({ 0: plain, groups }) => {
    const { group, escaped } = groups!;
    if (flavor === 'mysql' && /u/i.test(escaped ?? '')) decline('REGEXP_REPLACE with the code of a character');
    if (group === undefined) return escaped ?? plain;
    return group.length === 1 && keptGroups[Number(group)]
      ? Number(group)
      : decline('REGEXP_REPLACE refers to a group that is missing, or within a repeated one');
  });
  return (found) =>
    pieces.reduce<string>((text, piece) => text + (typeof piece === 'string' ? piece : (found[piece] ?? '')), '');
}
