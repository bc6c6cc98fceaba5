import type { Cursor } from '../../sql/syntax/cursor.js';
import { parseName } from '../../sql/syntax/names.js';
import { opensSelect } from '../../sql/variables/statements.js';
import { expectEnd, parseTableName, unsupported } from '../grammar.js';
import type { Statement } from '../session.js';
import { addRows, checkCount, type Destination } from './add-rows.js';
import { evaluate, forEachRow } from './evaluate.js';
import { type Constant, parseValue, type Value } from './value.js';

/** Undefined for DEFAULT. */
type Item = Value | undefined;

/** All of a statement is in memory at once. A value is about two tokens. */
const MOST_TOKENS = 4_000_000;

function parseItem(cursor: Cursor): Item {
  return !cursor.sees('DEFAULT', '(') && cursor.accept('DEFAULT') ? undefined : parseValue(cursor);
}

function parsePossiblyEmpty<T>(cursor: Cursor, parse: (cursor: Cursor) => T): T[] {
  if (cursor.position > MOST_TOKENS) unsupported('more than about a million values in one INSERT');
  return cursor.parenthesized(() => (cursor.sees(')') ? [] : cursor.list(parse)));
}

const seesSelect = (cursor: Cursor): boolean => opensSelect(cursor.peek(cursor.sees('(') ? 1 : 0).key);

function addRow(destination: Destination, values: readonly (Constant | undefined)[]): void {
  const { positions, maker, batch } = destination;
  checkCount(destination, values.length);
  values.forEach((value, i) => value && maker.set(positions[i]!, value));
  batch.add(maker.finish());
}

export async function insert(statement: Statement): Promise<void> {
  const { session, cursor, sql } = statement;
  if (cursor.sees('IGNORE')) unsupported('INSERT IGNORE');
  cursor.accept('INTO');
  const table = parseTableName(cursor, session.database);
  let columns = cursor.sees('(') && !seesSelect(cursor) ? parsePossiblyEmpty(cursor, parseName) : undefined;
  if (seesSelect(cursor)) {
    const select = sql.slice(cursor.peek().start);
    return addRows(statement, { table, columns }, (destination) =>
      forEachRow(
        session,
        select,
        (row) => addRow(destination, row),
        () => destination.batch.relieveMemory(),
      ),
    );
  }

  let rows: Item[][];
  if (!columns && cursor.accept('SET')) {
    const assignments = cursor.list(() => {
      const name = parseName(cursor);
      cursor.expect('=');
      return { name, item: parseItem(cursor) };
    });
    [columns, rows] = [assignments.map(({ name }) => name), [assignments.map(({ item }) => item)]];
  } else {
    if (!cursor.accept('VALUE')) cursor.expect('VALUES');
    rows = cursor.list(() => parsePossiblyEmpty(cursor, parseItem));
    if (rows[0]!.length === 0) columns ??= [];
  }
  cursor.refuse('ON DUPLICATE KEY UPDATE', 'RETURNING');
  expectEnd(cursor);

  const saysDefault = rows.some((row) => row.includes(undefined));
  const expressions = [...new Set(rows.flat().flatMap((item) => (item?.kind === 'expression' ? [item.sql] : [])))];
  return addRows(statement, { table, columns, saysDefault }, async (destination) => {
    const results = new Map((await evaluate(session, expressions)).map((value, i) => [expressions[i], value]));
    for (const row of rows)
      addRow(
        destination,
        row.map((item) => (item?.kind === 'expression' ? results.get(item.sql) : item)),
      );
  });
}
