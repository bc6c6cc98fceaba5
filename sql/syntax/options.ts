import type { Dialect } from '../session.js';

/** What decides how a statement's text is read. A `Session` will do. */
export interface SyntaxOptions {
  /** `@@sql_mode` as the server prints it: in upper case, with combinations such as ANSI spelled out. */
  readonly sqlMode: string;
  readonly dialect: Dialect;
}

/** No mode that bears on syntax has a name that is part of another's. */
export function hasMode(options: SyntaxOptions, mode: string): boolean {
  return options.sqlMode.includes(mode);
}
