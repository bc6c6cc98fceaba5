import { Lexer } from '../syntax/lexer.js';
import type { SyntaxOptions } from '../syntax/options.js';
import { opensSelect } from './statements.js';

/** What comes before the SELECT in an EXPLAIN, or in MariaDB's ANALYZE. */
export interface ExplainPrefix {
  readonly analyze: boolean;
  /** In upper case. */
  readonly format: string | undefined;
  /** Where the SELECT starts. */
  readonly end: number;
}

const OPENERS = new Set(['EXPLAIN', 'DESCRIBE', 'DESC', 'ANALYZE']);

export function opensExplain(keyword: string): boolean {
  return OPENERS.has(keyword);
}

/** Undefined for any other statement, such as the EXPLAIN of a table or of an UPDATE. */
export function readExplainPrefix(sql: string, options: SyntaxOptions): ExplainPrefix | undefined {
  const lexer = new Lexer(sql, options);
  let token = lexer.next();
  if (!opensExplain(token.key)) return undefined;
  if (token.key !== 'ANALYZE') token = lexer.next();
  const analyze = token.key === 'ANALYZE';
  if (analyze) token = lexer.next();
  let format: string | undefined;
  if (token.key === 'FORMAT' && lexer.next().key === '=') {
    format = lexer.next().value.toUpperCase();
    token = lexer.next();
  }
  const end = token.start;
  while (token.key === '(') token = lexer.next();
  return opensSelect(token.key) ? { analyze, format, end } : undefined;
}
