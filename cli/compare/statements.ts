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
const PIECE = new RegExp(`${QUOTED}|${COMMENT}|/\\*.*?\\*/|[^'"\\x60/#;-]+|.`, 'gs');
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

function kindOf(sql: string): Statement['kind'] {
  if (SETTING.test(sql)) return 'setting';
  const bare = sql.replace(new RegExp(`${QUOTED}|${COMMENT}`, 'gs'), ' ');
  return /^[\s(]*(select|with)\b/i.test(bare) && !HAS_EFFECTS.test(bare) ? 'select' : 'other';
}

export function statementsIn(file: string): Statement[] {
  const statements: Statement[] = [];
  let text = '';
  let line = 1;
  for (const piece of [...(file.replace(LOG_HEADER, '\n\n').match(PIECE) ?? []), ';']) {
    if (piece !== ';') {
      text += piece;
      continue;
    }
    const leading = LEADING.exec(text)![0];
    const sql = text.slice(leading.length).trim();
    const name = /^-- name: (\S+)/m.exec(leading)?.[1] ?? `line ${line + leading.split('\n').length - 1}`;
    if (sql && !/^set\s+timestamp\s*=/i.test(sql)) statements.push({ name, sql, kind: kindOf(sql) });
    line += text.split('\n').length - 1;
    text = '';
  }
  return statements;
}
