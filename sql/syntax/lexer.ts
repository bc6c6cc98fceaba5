import type { Dialect } from '../session.js';
import { endOfDigits, endOfName, isDigit, isNameCharacter, isSpace } from './characters.js';
import {
  endOfBlockComment,
  endOfLineComment,
  endOfVersionMark,
  opensLineComment,
  startOfVersionedCode,
} from './comments.js';
import { hasMode, type SyntaxOptions } from './options.js';
import { readQuoted } from './quoted.js';
import type { Token, TokenKind } from './token.js';

const LONG_SYMBOLS = ['<=>', '->>', '<=', '>=', '<>', '!=', '<<', '>>', '&&', '||', ':=', '->'];
const HEX_NUMBER = /^0x[0-9a-fA-F]+$/;
const BIT_NUMBER = /^0b[01]+$/;
const HEX_BYTES = /^[0-9a-fA-F]*$/;
const BITS = /^[01]*$/;

/** All of a statement's tokens. The last is `end`. */
export function tokenize(sql: string, options: SyntaxOptions): Token[] {
  const lexer = new Lexer(sql, options);
  const tokens: Token[] = [];
  for (;;) {
    const token = lexer.next();
    tokens.push(token);
    if (token.kind === 'end') return tokens;
  }
}

/** Cuts any statement into tokens as the server does, on demand and in linear time. It never throws. */
export class Lexer {
  /** Start and end of each stretch read so far that opens or closes a versioned comment, or is one that was skipped. */
  readonly versionMarks: (readonly [start: number, end: number])[] = [];

  private readonly sql: string;
  private readonly dialect: Dialect;
  private readonly ansiQuotes: boolean;
  private readonly backslashEscapes: boolean;
  private at = 0;
  private hint: string | null = null;
  private inVersionedCode = false;
  /** Where the last name ended, and where the dot after it did: `t.1e5` and `t.order` are columns. */
  private nameEnd = -1;
  private qualifierEnd = -1;

  constructor(sql: string, options: SyntaxOptions) {
    this.sql = sql;
    this.dialect = options.dialect;
    this.ansiQuotes = hasMode(options, 'ANSI_QUOTES');
    this.backslashEscapes = !hasMode(options, 'NO_BACKSLASH_ESCAPES');
  }

  /** The next token; `end` from then on. */
  next(): Token {
    this.hint = null;
    if (!this.skipSpaceAndComments()) return this.invalid();
    const { sql, at } = this;
    if (at === sql.length) return this.inVersionedCode ? this.invalid() : this.take('end', at, '');
    const code = sql.charCodeAt(at);
    if (isNameCharacter(code)) {
      if (at === this.qualifierEnd) return this.name();
      return isDigit(code) ? this.numberOrName() : this.word();
    }
    switch (sql[at]) {
      case "'":
        return this.quoted('string', at);
      case '"':
        return this.quoted(this.ansiQuotes ? 'name' : 'string', at);
      case '`':
        return this.quoted('name', at);
      case '@':
        return this.variable();
      case '.':
        return this.dot();
      default:
        return code < 0x20 || code === 0x7f ? this.invalid() : this.symbol();
    }
  }

  /** False at a comment that never closes. */
  private skipSpaceAndComments(): boolean {
    const { sql } = this;
    while (this.at < sql.length) {
      const code = sql.charCodeAt(this.at);
      if (isSpace(code)) this.at++;
      else if (code > 0x2f) break;
      else if (opensLineComment(sql, this.at)) this.at = endOfLineComment(sql, this.at);
      else if (sql.startsWith('/*', this.at)) {
        if (!this.skipBlockComment()) return false;
      } else if (this.inVersionedCode && sql.startsWith('*/', this.at)) {
        this.inVersionedCode = false;
        this.skipVersionMark(this.at + 2);
      } else break;
    }
    return true;
  }

  private skipBlockComment(): boolean {
    const { sql, at } = this;
    const markEnd = endOfVersionMark(sql, at, this.dialect);
    const codeStart = markEnd === undefined ? undefined : startOfVersionedCode(sql, markEnd, this.dialect);
    const end = codeStart ?? endOfBlockComment(sql, at + 2, markEnd !== undefined);
    if (end === undefined) return false;
    if (codeStart !== undefined) this.inVersionedCode = true;
    if (markEnd !== undefined) this.skipVersionMark(end);
    else this.at = end;
    if (sql[at + 2] === '+') this.hint = (this.hint === null ? '' : `${this.hint} `) + sql.slice(at + 3, end - 2);
    return true;
  }

  private skipVersionMark(end: number): void {
    this.versionMarks.push([this.at, end]);
    this.at = end;
  }

  private word(): Token {
    const { sql, at } = this;
    let end = at;
    let allCodes = 0;
    for (let code; end < sql.length && isNameCharacter((code = sql.charCodeAt(end))); end++) allCodes |= code;
    const qualifies = sql[end] === '.' && isNameCharacter(sql.charCodeAt(end + 1));
    if (qualifies || allCodes >= 0x80) return this.name();
    const value = sql.slice(at, end);
    const key = value.toUpperCase();
    if (sql[end] === "'") {
      if (key === 'N') return this.quoted('nationalString', end);
      if (key === 'X' || key === 'B') return this.quotedDigits(key === 'X' ? 'hex' : 'bits');
    }
    return this.take('word', end, value, key);
  }

  private name(): Token {
    this.nameEnd = endOfName(this.sql, this.at);
    return this.take('name', this.nameEnd, this.sql.slice(this.at, this.nameEnd));
  }

  /** A name may start with digits: `1e5` is a number, `1e` and `0x1g` are names. */
  private numberOrName(): Token {
    const { sql, at } = this;
    const digitsEnd = endOfDigits(sql, at);
    if (sql[digitsEnd] === '.' && sql[digitsEnd + 1] !== '.') return this.fraction(digitsEnd);
    const end = this.endOfExponent(digitsEnd);
    if (end > digitsEnd || !isNameCharacter(sql.charCodeAt(end))) return this.take('number', end, sql.slice(at, end));
    const text = sql.slice(at, endOfName(sql, end));
    if (HEX_NUMBER.test(text)) return this.take('hex', at + text.length, text.slice(2));
    return BIT_NUMBER.test(text) ? this.take('bits', at + text.length, text.slice(2)) : this.name();
  }

  private fraction(point: number): Token {
    const { sql } = this;
    const digitsEnd = endOfDigits(sql, point + 1);
    const end = this.endOfExponent(digitsEnd);
    const emptyExponent = end === digitsEnd && (sql[end] === 'e' || sql[end] === 'E');
    return emptyExponent ? this.invalid() : this.take('number', end, sql.slice(this.at, end));
  }

  /** `from` itself if no exponent starts there. */
  private endOfExponent(from: number): number {
    const { sql } = this;
    if (sql[from] !== 'e' && sql[from] !== 'E') return from;
    const digits = sql[from + 1] === '+' || sql[from + 1] === '-' ? from + 2 : from + 1;
    return isDigit(sql.charCodeAt(digits)) ? endOfDigits(sql, digits) : from;
  }

  private dot(): Token {
    const { at } = this;
    if (at !== this.nameEnd && isDigit(this.sql.charCodeAt(at + 1))) return this.fraction(at);
    this.qualifierEnd = at + 1;
    return this.take('symbol', at + 1, '.', '.');
  }

  private quoted(kind: TokenKind, open: number): Token {
    const isName = this.sql[open] === '`' || (this.sql[open] === '"' && this.ansiQuotes);
    const quoted = readQuoted(this.sql, open, this.backslashEscapes && !isName);
    return quoted ? this.take(kind, quoted.end, quoted.value) : this.invalid();
  }

  private quotedDigits(kind: 'hex' | 'bits'): Token {
    const close = this.sql.indexOf("'", this.at + 2);
    const digits = this.sql.slice(this.at + 2, close);
    const valid = kind === 'hex' ? HEX_BYTES.test(digits) && digits.length % 2 === 0 : BITS.test(digits);
    return close >= 0 && valid ? this.take(kind, close + 1, digits) : this.invalid();
  }

  private variable(): Token {
    const { sql, at } = this;
    const kind = sql[at + 1] === '@' ? 'systemVariable' : 'userVariable';
    const start = kind === 'systemVariable' ? at + 2 : at + 1;
    if (sql[start] === '`' || sql[start] === "'" || sql[start] === '"') return this.quoted(kind, start);
    let end = endOfName(sql, start);
    while (kind === 'userVariable' && sql[end] === '.') end = endOfName(sql, end + 1);
    this.nameEnd = end;
    return this.take(kind, end, sql.slice(start, end));
  }

  private symbol(): Token {
    const { sql, at } = this;
    const first = sql.charAt(at);
    const long = '<>!&|:-'.includes(first) ? LONG_SYMBOLS.find((symbol) => sql.startsWith(symbol, at)) : undefined;
    const symbol = long ?? first;
    return this.take('symbol', at + symbol.length, symbol, symbol);
  }

  private invalid(): Token {
    this.inVersionedCode = false;
    return this.take('invalid', this.sql.length, this.sql.slice(this.at));
  }

  private take(kind: TokenKind, end: number, value: string, key = ''): Token {
    const start = this.at;
    this.at = end;
    return { kind, value, key, start, end, hint: this.hint };
  }
}
