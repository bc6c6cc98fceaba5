import { type Hinted, StatementHints } from './hints/statement-hints.js';
import type { ParallelSettings } from './settings.js';
import type { SyntaxOptions } from './syntax/options.js';

export type { Hinted };

/** The settings for one statement. A hint that is bad is ignored here, and reported when the statement is planned. */
export function applyHints(sql: string, options: SyntaxOptions, settings: ParallelSettings): Hinted {
  return sql.includes('/*+') ? new StatementHints(sql, options).applyTo(settings) : { settings };
}
