import { decline } from '../errors.js';
import type { Cursor } from './cursor.js';
import { parseExpressions } from './expressions.js';
import { partsOf } from './parts.js';
import type { QueryBody, Select } from './tree.js';

function parseRow(cursor: Cursor): Select {
  cursor.expect('ROW');
  cursor.deepen();
  const values = cursor.parenthesized(parseExpressions);
  if (values.flatMap(partsOf).some(({ kind }) => kind === 'column' || kind === 'call' || kind === 'query'))
    decline('VALUES with columns, functions or subqueries is not supported');
  return {
    kind: 'select',
    hint: null,
    distinct: false,
    straightJoin: false,
    steersPlan: false,
    items: values.map((expression, i) => ({ kind: 'expression', expression, name: `column_${i}`, aliased: true })),
    from: null,
    where: null,
    groupBy: [],
    rollup: false,
    having: null,
    windows: [],
  };
}

/** MySQL's `VALUES ROW(…), ROW(…)`, alone in its parentheses, as a UNION ALL of its rows. */
export function parseValues(cursor: Cursor): QueryBody {
  cursor.expect('VALUES');
  const rows: QueryBody[] = cursor.list(parseRow);
  if (!cursor.sees(')')) decline('VALUES with further clauses is not supported');
  return rows.reduce((left, right) => ({ kind: 'setOperation', operator: 'union', all: true, left, right }));
}
