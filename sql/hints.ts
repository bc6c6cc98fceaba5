import { isSettingName, type ParallelSettings, withSetting } from './settings.js';
import { tokenize } from './syntax/lexer.js';
import type { SyntaxOptions } from './syntax/options.js';

const SET_VAR = /\bSET_VAR\s*\(\s*(\w+)\s*=\s*(['"]?)(\w+)\2\s*\)/gi;
const MAX_EXECUTION_TIME = /\b(?:MAX_EXECUTION_TIME\s*\(|SET_VAR\s*\(\s*max_execution_time\s*=)\s*(\d+)\s*\)/i;

export interface Hinted {
  readonly settings: ParallelSettings;
  /** From MySQL's `MAX_EXECUTION_TIME(n)`. */
  readonly timeoutMs?: number;
  /** A variable of the source's that a hint sets. */
  readonly foreignVariable?: string;
}

/** Applies the hints after a statement's first SELECT. As in MySQL, a bad one is ignored, and so is a repeat. */
export function applyHints(sql: string, options: SyntaxOptions, connectionSettings: ParallelSettings): Hinted {
  let settings = connectionSettings;
  if (!sql.includes('/*+')) return { settings };
  const tokens = tokenize(sql, options);
  const hints = tokens.find((token, i) => token.hint !== null && tokens[i - 1]?.key === 'SELECT')?.hint ?? '';
  let foreignVariable: string | undefined;
  for (const [, written = '', , value = ''] of [...hints.matchAll(SET_VAR)].reverse()) {
    const name = written.toLowerCase();
    if (isSettingName(name)) settings = withSetting(settings, name, value) ?? settings;
    else if (name !== 'max_execution_time') foreignVariable = name;
  }
  const timeout = MAX_EXECUTION_TIME.exec(hints)?.[1];
  return { settings, foreignVariable, timeoutMs: timeout === undefined ? undefined : Number(timeout) };
}
