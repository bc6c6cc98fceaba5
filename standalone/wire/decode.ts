import { MyriadError } from '../../sql/errors.js';
import { tokenize } from '../../sql/syntax/lexer.js';
import { findCharset } from '../../sql/text/charset.js';
import type { StandaloneSession } from '../session.js';

export function decodeText({ system }: StandaloneSession, bytes: Uint8Array): string {
  const text = findCharset(system.character_set_client)?.decode(bytes);
  if (text === undefined)
    throw new MyriadError('badValue', `The statement is not valid ${system.character_set_client} text`);
  return text;
}

/** Dumps and drivers put the raw bytes of a BLOB between quotes. Such strings become hexadecimal literals. */
export function decodeStatement(session: StandaloneSession, bytes: Buffer): string {
  const charset = findCharset(session.system.character_set_client)!;
  const whole = charset.decode(bytes);
  if (whole !== undefined) return whole;
  const raw = bytes.toString('latin1');
  let [respelled, copied, previous] = ['', 0, ''];
  for (const { kind, key, value, start, end } of tokenize(raw, session.context)) {
    // Escapes can stand between the bytes of a valid character, so it is the spelling that counts.
    if (kind === 'string' && charset.decode(bytes.subarray(start, end)) === undefined) {
      const introducer = previous === '_BINARY' ? '' : ' _binary';
      respelled += `${raw.slice(copied, start)}${introducer} X'${Buffer.from(value, 'latin1').toString('hex')}'`;
      copied = end;
    }
    previous = key;
  }
  return decodeText(session, Buffer.from(respelled + raw.slice(copied), 'latin1'));
}
