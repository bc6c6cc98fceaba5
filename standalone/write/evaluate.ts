import { tokenize } from '../../sql/syntax/lexer.js';
import type { SqlType } from '../../sql/types.js';
import { unsupported } from '../grammar.js';
import { selectForUs, textRowsIn } from '../select.js';
import type { StandaloneSession } from '../session.js';
import { type Constant, NULL } from './value.js';

const EXPRESSIONS_PER_QUERY = 200;

function constantOf(bytes: Buffer | null, type: SqlType, divides: boolean): Constant {
  if (bytes === null) return NULL;
  if (type.kind === 'bit' || (type.kind === 'string' && type.collation === 'binary')) {
    return { kind: 'bytes', hex: bytes.toString('hex'), numeric: type.kind === 'bit' };
  }
  if (type.kind === 'double' && type.single) unsupported('copying a FLOAT, which prints rounded: multiply it by 1e0');
  const text = bytes.toString();
  if (type.kind === 'decimal') return { kind: 'number', text, quotient: divides };
  return { kind: type.kind === 'integer' || type.kind === 'double' ? 'number' : 'text', text };
}

export function forEachRow(
  session: StandaloneSession,
  sql: string,
  onRow: (row: Constant[]) => void,
  afterBatch?: () => Promise<void>,
): Promise<void> {
  const divides = tokenize(sql, session.context).some(({ key }) => key === '/' || key === 'AVG');
  return selectForUs(session, sql, async ({ columns, rows }) => {
    for await (const packets of rows) {
      for (const row of textRowsIn(packets)) onRow(row.map((bytes, i) => constantOf(bytes, columns[i]!.type, divides)));
      await afterBatch?.();
    }
  });
}

export async function evaluate(session: StandaloneSession, expressions: readonly string[]): Promise<Constant[]> {
  const values: Constant[] = [];
  for (let at = 0; at < expressions.length; at += EXPRESSIONS_PER_QUERY) {
    const items = expressions.slice(at, at + EXPRESSIONS_PER_QUERY).map((sql) => `(${sql})`);
    await forEachRow(session, `SELECT ${items.join()}`, (row) => values.push(...row));
  }
  return values;
}
