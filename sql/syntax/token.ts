export type TokenKind =
  /** Unquoted, so a keyword or a name. */
  | 'word'
  /** Never a keyword: quoted, beside a dot as in `t.order`, or spelled with letters outside ASCII. */
  | 'name'
  | 'string'
  /** `N'...'` */
  | 'nationalString'
  | 'number'
  /** `0x41` or `x'41'` */
  | 'hex'
  /** `0b1` or `b'1'` */
  | 'bits'
  /** `@name` */
  | 'userVariable'
  /** `@@name`. In `@@session.name` this is `session`, and a dot and a name follow. */
  | 'systemVariable'
  /** An operator, punctuation or `?`. */
  | 'symbol'
  /** What no statement can hold, such as a quote or comment that never closes. It covers the rest of the text. */
  | 'invalid'
  | 'end';

export interface Token {
  readonly kind: TokenKind;
  /** Without quotes, escapes, `@`, `0x` and the like. Words and numbers are as written. */
  readonly value: string;
  /** What to compare with the grammar: a word in upper case, or a symbol. Empty for all other kinds. */
  readonly key: string;
  /** Offsets in the statement, in UTF-16 code units. */
  readonly start: number;
  readonly end: number;
  /** The inside of the optimizer-hint comments between the previous token and this one. */
  readonly hint: string | null;
}
