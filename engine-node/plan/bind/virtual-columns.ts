/** The engine computes a VIRTUAL column from its expression, if that gives the same in every session. */
import { decline, MyriadError } from '../../../sql/errors.js';
import type { Expr } from '../../../sql/expression.js';
import { commonValue, provided } from '../../../sql/functions/agreement.js';
import { requireReal } from '../../../sql/functions/dates/conversions.js';
import { isNull, not } from '../../../sql/functions/logic.js';
import type { Context } from '../../../sql/functions/operation.js';
import { callFunction } from '../../../sql/functions/registry.js';
import { relabel } from '../../../sql/functions/scaled-integers.js';
import type { ColumnSchema } from '../../../sql/schema.js';
import { parseQuery } from '../../../sql/syntax/parse.js';
import { type Part, partsOf } from '../../../sql/syntax/parts.js';
import { setOfWords } from '../../../sql/syntax/reserved-words.js';
import type { Expression, Select, SelectExpression } from '../../../sql/syntax/tree.js';
import { isTemporal, isTextual, isUnsigned, type SqlType } from '../../../sql/types.js';
import type { Statement } from '../statement.js';
import { type Clause, plainClause } from './clause.js';
import { bytewise } from './decorrelate.js';
import { bindExpression } from './expression.js';
import { fitted } from './fitting.js';
import { MOST_BYTES_IN_CHARACTER } from './long-keys.js';
import { findInFrom, type Scope, type ScopeColumn } from './scope.js';

const SESSIONLESS_FUNCTIONS = setOfWords(`
  abs ceiling char_length coalesce concat concat_ws dayofmonth floor greatest hour if ifnull json_extract json_unquote
  json_value lcase least left length lower ltrim md5 month nullif octet_length quarter replace reverse right round rtrim
  sign substring substring_index to_days trim truncate ucase upper year`);

/** The source may keep the settings of whichever session opened the table, so the value must be the same under each. */
const SETTINGS: readonly Partial<Context>[] = [
  { divPrecisionIncrement: 4, collationConnection: 'utf8mb4_general_ci' },
  { divPrecisionIncrement: 0, collationConnection: 'utf8mb4_bin' },
  { divPrecisionIncrement: 12, collationConnection: 'utf8mb4_bin' },
];

/** Types that store a value that fits them as it is, or, for CHAR, without its trailing spaces. */
const PLAIN_TYPE = /^(?:\w*int\b(?!.*zerofill)|decimal\S+ virtual|double virtual|date|(?:var)?char|varbinary|\w*text)/;

function dependsOnSession(part: Part, read: readonly SqlType[]): boolean {
  if (part.kind === 'call') return !SESSIONLESS_FUNCTIONS.has(part.name);
  if (part.kind === 'cast') return part.target.kind === 'time' || part.target.kind === 'datetime';
  // NO_UNSIGNED_SUBTRACTION
  if (part.kind === 'binary') return part.operator === 'regexp' || (part.operator === '-' && read.some(isUnsigned));
  return part.kind === 'like' || part.kind === 'extract';
}

function assigned(value: Expr, { declaredType, virtual }: ColumnSchema, context: Context): Expr {
  const { type } = virtual!;
  if (type.kind !== 'string') return relabel(type, fitted(value, type, 0, context));
  if (!isTextual(value.type) && value.type.kind !== 'integer') decline('its expression is not text');
  const longest = declaredType.includes('text') ? Math.floor(type.length / MOST_BYTES_IN_CHARACTER) : type.length;
  const text = fitted(value, type, longest, context);
  return { ...(declaredType.startsWith('char') ? callFunction('rtrim', [text], context) : text), type };
}

/** What becomes of a zero date depends on sql_mode. */
const withRealDates = (value: Expr): Expr => (isTemporal(value.type) ? requireReal(value) : value);

/** An expression as the source's catalog spells it. */
export function parseDefinition(text: string, { dialect }: Context): Expression {
  const { body } = parseQuery(`SELECT ${text}`, { dialect, sqlMode: '' });
  return ((body as Select).items[0] as SelectExpression).expression;
}

function bindVirtual(column: ColumnSchema, scope: Scope): Expr {
  const { statement } = scope;
  const { context } = statement;
  if (!PLAIN_TYPE.test(column.declaredType)) decline('its type may change what it is given');
  const node = parseDefinition(column.virtual!.expression, context);
  const parts = partsOf(node);
  const read = parts.flatMap((part) => (part.kind === 'column' ? (findInFrom(scope, part)?.type ?? []) : []));
  if (read.length === 0) decline('it reads no column');
  if (read.some((type) => 'isTimestamp' in type) || parts.some((part) => dependsOnSession(part, read)))
    decline('it may depend on the session');
  const plain = plainClause(scope);
  const clause: Clause = { ...plain, resolve: (reference) => withRealDates(plain.resolve(reference)) };
  try {
    const [first, ...others] = SETTINGS.map((settings) => {
      statement.context = { ...context, ...settings };
      return withRealDates(assigned(bindExpression(node, clause), column, statement.context));
    });
    const value = commonValue(first!, others, bytewise, "a virtual column depends on a session's settings");
    if (column.nullable) return { ...value, nullable: true };
    return { ...provided(not(isNull(value)), value, 'a NOT NULL virtual column is NULL'), nullable: false };
  } finally {
    statement.context = context;
  }
}

/** Gives values to those of a table's columns that are virtual. Each may read those before it. */
export function withVirtualColumns(
  stored: readonly ScopeColumn[],
  schemas: readonly ColumnSchema[],
  statement: Statement,
): ScopeColumn[] {
  const columns = [...stored];
  const scope = { statement, commonTables: [], from: { tables: [], columns } };
  const valueOrReason = (column: ColumnSchema): ScopeColumn['value'] => {
    try {
      return bindVirtual(column, scope);
    } catch (thrown) {
      if (!(thrown instanceof MyriadError)) throw thrown;
      return new MyriadError('declined', `the virtual column ${column.name} is not computed: ${thrown.message}`);
    }
  };
  for (const [i, column] of schemas.entries())
    if (column.virtual) columns[i] = { ...stored[i]!, value: valueOrReason(column) };
  return columns;
}
