import { findCharset } from '../../sql/text/charset.js';
import type { Cursor } from '../../sql/syntax/cursor.js';
import { parseCount } from '../../sql/syntax/literals.js';
import { parseCharsetName, parseName } from '../../sql/syntax/names.js';
import { expectEnd, parseString, parseTableName, unsupported } from '../grammar.js';
import type { Fields } from '../rows/fields.js';
import { checkWidth } from '../rows/record-loader.js';
import { RecordScanner, type TextFormat } from '../rows/record-scanner.js';
import type { Statement } from '../session.js';
import { addRows, type Destination } from './add-rows.js';
import { NULL } from './value.js';

function parseSeparator(cursor: Cursor): string {
  return parseString(cursor) || unsupported('fields of fixed width');
}

function parseByte(cursor: Cursor): string {
  const text = parseString(cursor);
  return Buffer.byteLength(text) <= 1 ? text : unsupported('a quote or escape of more than one byte');
}

function parseFormat(cursor: Cursor): TextFormat {
  let [delimiter, quote, escape, lineEnd] = ['\t', '', '\\', '\n'];
  for (const hasFields = cursor.acceptAny('FIELDS', 'COLUMNS'); hasFields;) {
    if (cursor.accept('TERMINATED', 'BY')) delimiter = parseSeparator(cursor);
    else if (cursor.accept('OPTIONALLY', 'ENCLOSED', 'BY') || cursor.accept('ENCLOSED', 'BY'))
      quote = parseByte(cursor);
    else if (cursor.accept('ESCAPED', 'BY')) escape = parseByte(cursor);
    else break;
  }
  if (cursor.accept('LINES', 'TERMINATED', 'BY')) lineEnd = parseSeparator(cursor);
  cursor.refuse('LINES STARTING BY', 'STARTING BY');
  return { delimiter, quote, escape, lineEnd, nulls: [...(escape ? [`${escape}N`] : []), ...(quote ? ['NULL'] : [])] };
}

/** Null for a variable, which takes a field that is not wanted. */
function parseTarget(cursor: Cursor): string | null {
  if (cursor.peek().kind !== 'userVariable') return parseName(cursor);
  cursor.next();
  return null;
}

function addRecord({ positions, maker, batch }: Destination, fields: Fields): void {
  const { bytes, starts, ends } = fields;
  for (let field = 0; field < positions.length; field++) {
    const position = positions[field]!;
    if (position === null) continue;
    if (fields.isNull(field)) maker.set(position, NULL);
    else maker.setField(position, bytes, starts[field]!, ends[field]!);
  }
  batch.add(maker.finish());
}

/** Unlike MySQL's, it stops at a bad row and then adds nothing. */
export async function loadData(statement: Statement): Promise<void> {
  const { session, cursor, client } = statement;
  if (!cursor.accept('LOCAL')) unsupported("reading the server's files: use LOAD DATA LOCAL");
  cursor.expect('INFILE');
  const file = parseString(cursor);
  cursor.refuse('REPLACE', 'IGNORE');
  cursor.expect('INTO', 'TABLE');
  const table = parseTableName(cursor, session.database);
  const charset = cursor.accept('CHARACTER', 'SET') ? parseCharsetName(cursor) : 'utf8mb4';
  if (!findCharset(charset) || charset === 'latin1') unsupported(`LOAD DATA in ${charset}: convert the file to UTF-8`);
  const format = parseFormat(cursor);
  let ignored = cursor.accept('IGNORE') ? parseCount(cursor) : 0;
  cursor.acceptAny('LINES', 'ROWS');
  const columns = cursor.sees('(') ? cursor.parenthesized(() => cursor.list(parseTarget)) : undefined;
  if (cursor.sees('SET')) unsupported('LOAD DATA ... SET');
  expectEnd(cursor);

  return addRows(statement, { table, columns }, async (destination) => {
    const place = `${file}: line`;
    const scanner = new RecordScanner(file, format, (fields) => {
      if (ignored-- > 0) return;
      checkWidth(place, destination.positions.length, fields);
      addRecord(destination, fields);
    });
    for await (const chunk of client.localFile(file)) {
      scanner.push(chunk);
      await destination.batch.relieveMemory();
    }
    scanner.finish();
  });
}
