import type { TableName } from '../sql/schema.js';
import { Lexer } from '../sql/syntax/lexer.js';
import type { SyntaxOptions } from '../sql/syntax/options.js';
import type { Token } from '../sql/syntax/token.js';
import { Inexact } from './binlog/events.js';

/** Picks keywords and names out of statements that the source has accepted, without knowing their whole grammar. */
export class TokenReader {
  private readonly lexer: Lexer;
  private token: Token;

  constructor(sql: string, options: SyntaxOptions) {
    this.lexer = new Lexer(sql, options);
    this.token = this.lexer.next();
  }

  next(): Token {
    const { token } = this;
    if (token.kind === 'invalid') throw new Inexact('a statement could not be read');
    this.token = this.lexer.next();
    return token;
  }

  /** Takes the next token if it is one of the keywords or symbols. */
  accept(...keys: string[]): boolean {
    return keys.includes(this.token.key) && Boolean(this.next());
  }

  skipAll(...keys: string[]): void {
    while (this.accept(...keys));
  }

  /** Moves past the next of the keywords, and tells which it was. */
  seek(...keys: string[]): string | undefined {
    for (let token = this.next(); token.kind !== 'end'; token = this.next()) {
      if (keys.includes(token.key)) return token.key;
    }
    return undefined;
  }

  name(): string {
    const { kind, value } = this.next();
    if (kind !== 'word' && kind !== 'name') throw new Inexact('a statement could not be read');
    return value;
  }

  table(defaultDatabase: string): TableName {
    const first = this.name();
    return this.accept('.') ? { database: first, name: this.name() } : { database: defaultDatabase, name: first };
  }

  /** `(a, b)` */
  nameList(): string[] {
    const names = [];
    while (this.accept('(', ',')) names.push(this.name());
    this.accept(')');
    return names;
  }
}
