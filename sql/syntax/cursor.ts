import { decline, MyriadError } from '../errors.js';
import { Lexer } from './lexer.js';
import { hasMode, type SyntaxOptions } from './options.js';
import { syntaxErrorMessage } from './syntax-error.js';
import type { Token } from './token.js';

/** Every later stage walks the tree by recursion, so its height is bounded here. */
const MAX_HEIGHT = 256;

/** The parser's place in a statement. Keys are those of `Token`: words in upper case, and symbols. */
export class Cursor {
  readonly options: SyntaxOptions;
  readonly mariadb: boolean;

  private readonly sql: string;
  private readonly lexer: Lexer;
  private readonly tokens: Token[] = [];
  private index = 0;
  /** The levels above the part being read, and the levels that this part has so far. */
  private depth = 0;
  private height = 0;

  constructor(sql: string, options: SyntaxOptions) {
    this.sql = sql;
    this.options = options;
    this.mariadb = options.dialect.flavor === 'mariadb';
    this.lexer = new Lexer(sql, options);
  }

  /** How many tokens have been read. */
  get position(): number {
    return this.index;
  }

  hasMode(mode: string): boolean {
    return hasMode(this.options, mode);
  }

  peek(ahead = 0): Token {
    while (this.tokens.length <= this.index + ahead) this.tokens.push(this.lexer.next());
    return this.tokens[this.index + ahead]!;
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Whether these keys come next, one after the other. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  accept(...keys: string[]): boolean {
    const found = this.sees(...keys);
    if (found) this.index += keys.length;
    return found;
  }

  acceptAny(...keys: string[]): boolean {
    return keys.some((key) => this.accept(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) this.fail();
  }

  /** Declines if the phrase, its keys separated by spaces, comes next. */
  refuse(...phrases: string[]): void {
    const { key } = this.peek();
    for (const phrase of phrases) {
      if (key && phrase.startsWith(key) && this.sees(...phrase.split(' '))) decline(`${phrase} is not supported`);
    }
  }

  /** A syntax error at the next token. */
  fail(): never {
    throw new MyriadError('syntax', syntaxErrorMessage(this.sql, this.peek(), this.options.dialect));
  }

  /** One or more, with commas between. */
  list<T>(parse: (cursor: Cursor) => T): T[] {
    const items = [parse(this)];
    while (this.accept(',')) items.push(parse(this));
    return items;
  }

  parenthesized<T>(parse: (cursor: Cursor) => T): T {
    this.expect('(');
    const inside = parse(this);
    this.expect(')');
    return inside;
  }

  /** Reads a part that lies one level down in the tree. */
  nested<T>(parse: () => T): T {
    const siblingsHeight = this.height;
    this.height = 0;
    this.checkRoomFor(1);
    this.depth++;
    const part = parse();
    this.depth--;
    this.height = Math.max(siblingsHeight, this.height + 1);
    return part;
  }

  /** Counts a level put on top of what has been read, as each `+` of `a + b + c` is. */
  deepen(): void {
    this.checkRoomFor(++this.height);
  }

  checkRoomFor(levels: number): void {
    if (this.depth + levels > MAX_HEIGHT) decline('the statement is nested too deeply');
  }

  tokensSince(position: number): Token[] {
    return this.tokens.slice(position, this.index);
  }

  /** The text read since `position`, as the server keeps it: with comments, without version marks. */
  textSince(position: number): string {
    const { end } = this.peek(-1);
    let text = '';
    let at = this.tokens[position]!.start;
    for (const [markStart, markEnd] of this.lexer.versionMarks) {
      if (markStart < at || markStart >= end) continue;
      text += this.sql.slice(at, markStart);
      at = markEnd;
    }
    return text + this.sql.slice(at, end);
  }
}
