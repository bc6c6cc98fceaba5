/** Recognises, from their tokens, the few statements about a connection that a server in front of the engine answers. */
import { Lexer } from '../syntax/lexer.js';
import type { SyntaxOptions } from '../syntax/options.js';
import type { Token } from '../syntax/token.js';

export const SCOPES = ['SESSION', 'LOCAL', 'GLOBAL', 'PERSIST', 'PERSIST_ONLY'];

export function isGlobalScope(scope: string): boolean {
  return scope !== 'SESSION' && scope !== 'LOCAL';
}

/** The first token after any opening parentheses. */
export function firstKeyword(sql: string, options: SyntaxOptions): Token {
  const lexer = new Lexer(sql, options);
  let token = lexer.next();
  while (token.key === '(') token = lexer.next();
  return token;
}

export function opensSelect(keyword: string): boolean {
  return keyword === 'SELECT' || keyword === 'WITH';
}

/** Cuts tokens at each separator outside parentheses, leaving out the separators and `end`. */
export function splitAt(separator: string, tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.key === '(') depth++;
    if (token.key === ')') depth--;
    if (token.key === separator && depth === 0) parts.push([]);
    else if (token.kind !== 'end') parts.at(-1)!.push(token);
  }
  return parts;
}

export function splitStatements(tokens: readonly Token[]): Token[][] {
  return splitAt(';', tokens).filter((statement) => statement.length > 0);
}

/** Tests a name as the LIKE of a SHOW statement does. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const parts = pattern.toLowerCase().match(/\\.|./gsu) ?? [];
  return (name) => {
    const characters = Array.from(name.toLowerCase());
    // For each length, whether the parts so far match that much of the name. A regular expression could backtrack.
    let matched = [true, ...characters.map(() => false)];
    for (const part of parts) {
      const [before, shortest] = [matched, matched.indexOf(true)];
      if (shortest < 0) return false;
      const fits = (length: number): boolean =>
        part === '_' || part.replace(/^\\(?=.)/su, '') === characters[length - 1];
      matched = before.map((_, length) => (part === '%' ? length >= shortest : !!before[length - 1] && fits(length)));
    }
    return matched.at(-1)!;
  };
}

/** The end of a SHOW statement: nothing, or `LIKE 'pattern'`. */
export function parseLike(tokens: readonly Token[]): ((name: string) => boolean) | undefined {
  const [like, pattern, ...rest] = tokens;
  if (!like) return () => true;
  return like.key === 'LIKE' && pattern?.kind === 'string' && rest.length === 0
    ? nameMatcher(pattern.value)
    : undefined;
}

/** `WHERE Variable_name` with `=`, `LIKE` or `IN`, and nothing else. */
function parseNameCondition([where, column, ...test]: readonly Token[]): ((name: string) => boolean) | undefined {
  if (where?.key !== 'WHERE' || column?.value.toLowerCase() !== 'variable_name' || test.length === 0) return undefined;
  const shape = test.map(({ kind, key }) => (kind === 'string' ? 's' : key || '?')).join('');
  if (!/^(?:=s|IN\(s(?:,s)*\))$/.test(shape)) return parseLike(test);
  const names = test.filter(({ kind }) => kind === 'string').map(({ value }) => value.toLowerCase());
  return (name) => names.includes(name.toLowerCase());
}

export interface ShowVariables {
  readonly subject: 'VARIABLES' | 'STATUS';
  readonly global: boolean;
  readonly matches: (name: string) => boolean;
}

export function parseShowVariables([, ...tokens]: readonly Token[]): ShowVariables | undefined {
  const scope = SCOPES.includes(tokens[0]?.key ?? '') ? tokens.shift()!.key : 'SESSION';
  const subject = tokens.shift()?.key;
  if (subject !== 'VARIABLES' && subject !== 'STATUS') return undefined;
  const matches = parseLike(tokens) ?? parseNameCondition(tokens);
  return matches && { subject, global: isGlobalScope(scope), matches };
}

/** `KILL [HARD | SOFT] [QUERY | CONNECTION] id` */
export function parseKill([, ...tokens]: readonly Token[]): { connectionId: number; queryOnly: boolean } | undefined {
  const id = tokens.pop();
  const known = tokens.every(({ key }) => ['HARD', 'SOFT', 'QUERY', 'CONNECTION'].includes(key));
  if (id?.kind !== 'number' || !known) return undefined;
  return { connectionId: Number(id.value), queryOnly: tokens.some(({ key }) => key === 'QUERY') };
}
