/** Reads the statements of a .sql file or a slow query log. */

export interface Statement {
  /** From a `-- name:` line before it, or else its line number. */
  readonly name: string;
  readonly sql: string;
  /** A `setting` changes only the session. Whatever is `other` is never run. */
  readonly kind: 'select' | 'setting' | 'other';
}

const QUOTED = String.raw`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60`;
const COMMENT = String.raw`/\*(?![!+]|M!).*?\*/|(?:--(?=\s)|#)[^\n]*`;
const QUOTED_WITHOUT_ESCAPES = String.raw`'[^']*'|"[^"]*"|\x60[^\x60]*\x60`;
const LEADING = new RegExp(`^(?:\\s|${COMMENT})*`, 's');
/** What a server writes into its slow log each time it opens it. */
const LOG_HEADER = /^.*, Version: .*started with:\n.*\nTime\s+Id\s+Command\s+Argument$/gm;

const VARIABLES =
  'sql_mode|time_zone|div_precision_increment|group_concat_max_len|sql_select_limit|default_week_format|lc_time_names|collation_connection';
const ASSIGNMENT = String.raw`(?:session\s+)?(?:${VARIABLES})\s*=\s*(?:\w+|'[\w,:+/ -]*')`;
const SETTING = new RegExp(
  String.raw`^(?:use\s+(?:[\w$]+|\x60[^\x60]+\x60)|set\s+names\s+utf8mb4(?:\s+collate\s+\w+)?|set\s+${ASSIGNMENT}(?:\s*,\s*${ASSIGNMENT})*)$`,
  'i',
);
const HAS_EFFECTS = /\b(into|update|delete|for\s+share|lock\s+in|get_lock)\b/i;

const quotedIn = (sqlMode: string): string => (/NO_BACKSLASH_ESCAPES/i.test(sqlMode) ? QUOTED_WITHOUT_ESCAPES : QUOTED);

function kindOf(sql: string, quoted: string): Statement['kind'] {
  if (SETTING.test(sql)) return 'setting';
  const bare = sql.replace(new RegExp(`${quoted}|${COMMENT}`, 'gs'), ' ');
  return /^[\s(]*(select|with)\b/i.test(bare) && !HAS_EFFECTS.test(bare) ? 'select' : 'other';
}

/** Up to the next `;` that ends a statement, or the end of the script. */
function textAt(script: string, start: number, quoted: string): string {
  const pieces = new RegExp(`${quoted}|${COMMENT}|/\\*.*?\\*/|[^'"\\x60/#;-]+|[^;]`, 'ys');
  let end = (pieces.lastIndex = start);
  while (pieces.test(script)) end = pieces.lastIndex;
  return script.slice(start, end);
}

/** `defaultMode` is the server's sql_mode, which holds until the file sets another. */
export function statementsIn(file: string, defaultMode = ''): Statement[] {
  const statements: Statement[] = [];
  const script = file.replace(LOG_HEADER, '\n\n');
  let quoted = quotedIn(defaultMode);
  for (let start = 0, line = 1; start < script.length;) {
    const text = textAt(script, start, quoted);
    const leading = LEADING.exec(text)![0];
    const sql = text.slice(leading.length).trim();
    const name = /^-- name: (\S+)/m.exec(leading)?.[1] ?? `line ${line + leading.split('\n').length - 1}`;
    const kind = kindOf(sql, quoted);
    if (sql && !/^set\s+timestamp\s*=/i.test(sql)) statements.push({ name, sql, kind });
    const mode = kind === 'setting' ? /sql_mode\s*=\s*(\w+|'[^']*')/i.exec(sql)?.[1] : undefined;
    if (mode) quoted = quotedIn(/^default$/i.test(mode) ? defaultMode : mode);
    line += text.split('\n').length - 1;
    start += text.length + 1;
  }
  return statements;
}
