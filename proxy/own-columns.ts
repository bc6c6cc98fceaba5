import { type Column, columnDefinition } from '../mysql/columns.js';
import type { TextRow } from '../mysql/reply-writer.js';
import type { Session } from '../sql/session.js';
import { type Charset, findCharset } from '../sql/text/charset.js';
import { findCollation } from '../sql/text/collation.js';

const UTF8 = findCharset('utf8mb4')!;
/** Any collation of a character set tells a client how to read it, and this server's defaults are all known to us. */
const PLAIN_DIALECT = { flavor: 'mariadb', version: 100600 } as const;

function resultCharsetOf(session: Session | undefined): Charset {
  return findCharset(session?.resultCharset ?? '') ?? UTF8;
}

/** For a result that the source cannot describe, because it is ours alone. */
export function ownDefinitions(columns: readonly Column[], session: Session | undefined): Buffer[] {
  const collation = findCollation(resultCharsetOf(session).defaultCollation(PLAIN_DIALECT))!;
  return columns.map((column) => columnDefinition(column, collation));
}

export function encodedRows(rows: readonly (readonly (string | null)[])[], session: Session | undefined): TextRow[] {
  const charset = resultCharsetOf(session);
  return rows.map((row) =>
    row.map((value) => (value === null ? null : Buffer.from(charset.encode(Buffer.from(value))))),
  );
}
