/** Turns a prepared statement and its parameters into a statement with literals, which is all that the engine reads. */
import { decline } from '../errors.js';
import { tokenize } from '../syntax/lexer.js';
import { hasMode, type SyntaxOptions } from '../syntax/options.js';

export type Parameter =
  | { readonly kind: 'null' }
  | { readonly kind: 'integer'; readonly text: string; readonly unsigned: boolean }
  | { readonly kind: 'double'; readonly value: number }
  | { readonly kind: 'decimal' | 'date' | 'time' | 'timestamp'; readonly text: string }
  /** A string is in the client's character set. */
  | { readonly kind: 'string' | 'bytes'; readonly bytes: Uint8Array };

export interface Placeholder {
  /** Its offset in the statement. */
  readonly at: number;
  readonly role:
    /** In LIMIT or OFFSET, which take only digits. */
    | 'count'
    /** Perhaps a whole item of ORDER BY or GROUP BY, where a literal would name a column. */
    | 'sortKey'
    /** Directly in a WHERE, ON or HAVING comparison, BETWEEN, LIKE or IN list. */
    | 'compared'
    | 'other';
}

const CLAUSES = new Set(['SELECT', 'FROM', 'ON', 'WHERE', 'BY', 'HAVING', 'LIMIT']);
const CONDITIONS = new Set(['ON', 'WHERE', 'HAVING']);
const COMPARISONS = new Set(['=', '<', '>', '<=', '>=', '<>', '!=', '<=>', 'LIKE', 'BETWEEN']);
/** What can follow a whole operand of a comparison. */
const AFTER_OPERAND = /^(?:|[),;]|AND|OR|GROUP|HAVING|ORDER|LIMIT|UNION|WHERE|JOIN|LEFT|RIGHT|INNER)$/;

export function findPlaceholders(sql: string, options: SyntaxOptions): Placeholder[] {
  const tokens = tokenize(sql, options);
  const found: Placeholder[] = [];
  /** One for each open parenthesis. */
  const levels = [{ clause: '', isList: false, inBetween: false }];
  let previous = '';
  tokens.forEach(({ key, start }, i) => {
    const level = levels.at(-1)!;
    if (key === '?') {
      const isOperand = COMPARISONS.has(previous) || (level.isList && (previous === '(' || previous === ','));
      const compared = isOperand && CONDITIONS.has(level.clause) && AFTER_OPERAND.test(tokens[i + 1]!.key);
      let role: Placeholder['role'] = compared ? 'compared' : 'other';
      if (level.clause === 'LIMIT' || previous === 'OFFSET') role = 'count';
      if (level.clause === 'BY' && ['BY', ',', '(', '+', '-'].includes(previous)) role = 'sortKey';
      found.push({ at: start, role });
    }
    if (key === '(') levels.push({ clause: level.clause, isList: previous === 'IN', inBetween: false });
    if (key === ')' && levels.length > 1) levels.pop();
    if (CLAUSES.has(key)) Object.assign(level, { clause: key, isList: false });
    previous = key === 'AND' && level.inBetween ? 'BETWEEN' : key;
    if (key === 'BETWEEN' || key === 'AND') level.inBetween = key === 'BETWEEN';
  });
  return found;
}

/** `decode` must read bytes as `sql` itself was read. Declines a value that no literal stands for exactly. */
export function bindParameters(
  sql: string,
  placeholders: readonly Placeholder[],
  parameters: readonly Parameter[],
  options: SyntaxOptions,
  decode: (bytes: Uint8Array) => string,
): string {
  if (placeholders.length !== parameters.length) decline('the number of parameters is not that of the placeholders');
  const special = hasMode(options, 'NO_BACKSLASH_ESCAPES') ? /'/g : /['\\]/g;
  const quote = (bytes: Uint8Array): string => `'${decode(bytes).replace(special, '$&$&')}'`;
  let [bound, copied] = ['', 0];
  placeholders.forEach(({ at, role }, i) => {
    if (role === 'sortKey') decline('a parameter is a key of ORDER BY or GROUP BY');
    // The parentheses keep a string from joining a string after it, and a sign from joining an operator.
    const literal =
      role === 'count' ? ` ${countOf(parameters[i]!, decode)} ` : ` (${literalOf(parameters[i]!, quote)})`;
    bound += sql.slice(copied, at) + literal;
    copied = at + 1;
  });
  return bound + sql.slice(copied);
}

function countOf(parameter: Parameter, decode: (bytes: Uint8Array) => string): string {
  let text = '';
  if (parameter.kind === 'integer') text = parameter.text;
  if (parameter.kind === 'double') text = String(parameter.value);
  if (parameter.kind === 'string') text = decode(parameter.bytes);
  return /^\d{1,18}$/.test(text) ? text : decline('a parameter of LIMIT is not a whole number');
}

function literalOf(parameter: Parameter, quote: (bytes: Uint8Array) => string): string {
  switch (parameter.kind) {
    case 'null':
      return 'NULL';
    case 'integer':
      return parameter.unsigned ? `CAST(${parameter.text} AS UNSIGNED)` : parameter.text;
    case 'double':
      if (!Number.isFinite(parameter.value)) decline('a parameter is not a finite number');
      return (Object.is(parameter.value, -0) ? '-' : '') + parameter.value.toExponential();
    case 'decimal': {
      const [, whole, fraction] = /^-?(\d+)(\.\d+)?$/.exec(parameter.text) ?? decline('a parameter is not a decimal');
      return fraction ? parameter.text : `CAST(${parameter.text} AS DECIMAL(${whole!.length}))`;
    }
    case 'date':
    case 'time':
    case 'timestamp':
      return `${parameter.kind.toUpperCase()} '${parameter.text}'`;
    case 'string':
      return quote(parameter.bytes);
    case 'bytes':
      return `_binary X'${Buffer.from(parameter.bytes).toString('hex')}'`;
  }
}
