/** What a SELECT says, before any name is resolved. Names are unquoted and keep the case they were written in. */
import type { Comparison } from '../expression.js';
import type { NamedWindow, Window } from './window-tree.js';

export interface Query {
  readonly kind: 'query';
  readonly ctes: readonly CommonTable[];
  /** A `Query` only where parentheses enclose a WITH, ORDER BY or LIMIT that cannot move out of them. */
  readonly body: QueryBody;
  readonly orderBy: readonly Ordering[];
  readonly limit: Limit | null;
}

export type QueryBody = Select | SetOperation | Query;

export interface CommonTable {
  readonly name: string;
  readonly columns: readonly string[] | null;
  readonly query: Query;
  /** Whether its WITH is RECURSIVE, so that it may read itself. */
  readonly recursive: boolean;
}

export interface SetOperation {
  readonly kind: 'setOperation';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly left: QueryBody;
  readonly right: QueryBody;
}

export interface Select {
  readonly kind: 'select';
  /** The inside of the optimizer-hint comment that follows SELECT. */
  readonly hint: string | null;
  readonly distinct: boolean;
  readonly straightJoin: boolean;
  /** SQL_BUFFER_RESULT or SQL_BIG_RESULT, which change the source's use of temporary tables. */
  readonly steersPlan: boolean;
  readonly items: readonly SelectItem[];
  /** Null without FROM, and for DUAL. */
  readonly from: TableExpression | null;
  readonly where: Expression | null;
  readonly groupBy: readonly Expression[];
  readonly rollup: boolean;
  readonly having: Expression | null;
  readonly windows: readonly NamedWindow[];
}

export type SelectItem = AllColumns | SelectExpression;

/** `*`, `table.*` or `database.table.*`. */
export interface AllColumns {
  readonly kind: 'allColumns';
  readonly database: string | null;
  readonly table: string | null;
}

export interface SelectExpression {
  readonly kind: 'expression';
  readonly expression: Expression;
  /** What the server calls the result column: the alias, if there is one. */
  readonly name: string;
  readonly aliased: boolean;
}

export interface Ordering {
  readonly expression: Expression;
  readonly descending: boolean;
}

/** Inexact above 2^53, which no result reaches. */
export interface Limit {
  readonly count: number;
  readonly offset: number;
}

export type TableExpression = TableReference | DerivedTable | Join;

export interface TableReference {
  readonly kind: 'table';
  readonly database: string | null;
  readonly name: string;
  readonly alias: string | null;
}

export interface DerivedTable {
  readonly kind: 'derived';
  /** Whether it may read the tables to its left. */
  readonly lateral: boolean;
  readonly query: Query;
  readonly alias: string;
  readonly columns: readonly string[] | null;
}

/** A comma and CROSS JOIN are inner joins. At most one of `on`, `using` and `natural` is set. */
export interface Join {
  readonly kind: 'join';
  readonly type: 'inner' | 'left' | 'right';
  readonly left: TableExpression;
  readonly right: TableExpression;
  readonly on: Expression | null;
  readonly using: readonly string[] | null;
  readonly natural: boolean;
  /** Written as STRAIGHT_JOIN. */
  readonly straight: boolean;
}

/** Parentheses and unary plus leave no node. */
export type Expression =
  | ColumnReference
  | Literal
  | Unary
  | Binary
  | Logical
  | Is
  | Like
  | Between
  | InList
  | InSubquery
  | Quantified
  | Exists
  | ScalarSubquery
  | Row
  | Case
  | Cast
  | ConvertCharset
  | Collate
  | Extract
  | DateArithmetic
  | FunctionCall;

export interface ColumnReference {
  readonly kind: 'column';
  readonly database: string | null;
  readonly table: string | null;
  readonly name: string;
}

export type Literal = NumberLiteral | StringLiteral | BytesLiteral | TemporalLiteral | BooleanLiteral | NullLiteral;

export interface NumberLiteral {
  readonly kind: 'number';
  /** As written, and never signed: `007`, `1.`, `.50`, `1E-3`. */
  readonly text: string;
}

export interface StringLiteral {
  readonly kind: 'string';
  /** With escapes resolved and adjacent strings joined. */
  readonly value: string;
  /** The introducer in lower case, without its underscore. `N'...'` has `utf8mb3`. */
  readonly charset: string | null;
}

export interface BytesLiteral {
  readonly kind: 'bytes';
  /** MariaDB reads `0x41` as a number where one is wanted, but `x'41'` always as a string. */
  readonly notation: '0x' | 'x' | 'bit';
  /** Two lower-case digits for each byte. */
  readonly hex: string;
  readonly charset: string | null;
}

export interface TemporalLiteral {
  readonly kind: 'temporal';
  readonly type: 'date' | 'time' | 'timestamp';
  readonly text: string;
}

export interface BooleanLiteral {
  readonly kind: 'boolean';
  readonly value: boolean;
}

export interface NullLiteral {
  readonly kind: 'null';
}

export interface Unary {
  readonly kind: 'unary';
  readonly operator: '-' | '~' | 'not';
  readonly operand: Expression;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | 'div' | '%';
export type BitOperator = '&' | '|' | '^' | '<<' | '>>';
export type BinaryOperator = Comparison | '<=>' | ArithmeticOperator | BitOperator | 'xor' | 'regexp';

/** `a MOD b` and `MOD(a, b)` are both `%`. `NOT REGEXP` is `not` over `regexp`. */
export interface Binary {
  readonly kind: 'binary';
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Logical {
  readonly kind: 'logical';
  readonly operator: 'and' | 'or';
  /** Two or more. */
  readonly operands: readonly Expression[];
}

/** IS UNKNOWN is IS NULL. */
export interface Is {
  readonly kind: 'is';
  readonly operand: Expression;
  readonly value: null | boolean;
  readonly negated: boolean;
}

export interface Like {
  readonly kind: 'like';
  readonly operand: Expression;
  readonly pattern: Expression;
  readonly escape: Expression | null;
  readonly negated: boolean;
}

export interface Between {
  readonly kind: 'between';
  readonly operand: Expression;
  readonly low: Expression;
  readonly high: Expression;
  readonly negated: boolean;
}

export interface InList {
  readonly kind: 'inList';
  readonly operand: Expression;
  readonly list: readonly Expression[];
  readonly negated: boolean;
}

export interface InSubquery {
  readonly kind: 'inSubquery';
  readonly operand: Expression;
  readonly query: Query;
  readonly negated: boolean;
}

/** SOME is `any`. */
export interface Quantified {
  readonly kind: 'quantified';
  readonly operand: Expression;
  readonly operator: Comparison;
  readonly quantifier: 'any' | 'all';
  readonly query: Query;
}

export interface Exists {
  readonly kind: 'exists';
  readonly query: Query;
}

export interface ScalarSubquery {
  readonly kind: 'subquery';
  readonly query: Query;
}

export interface Row {
  readonly kind: 'row';
  /** Two or more. */
  readonly items: readonly Expression[];
}

export interface Case {
  readonly kind: 'case';
  readonly operand: Expression | null;
  readonly branches: readonly { readonly when: Expression; readonly result: Expression }[];
  readonly otherwise: Expression | null;
}

/** `CAST(x AS type)`, `CONVERT(x, type)` and `BINARY x`. */
export interface Cast {
  readonly kind: 'cast';
  readonly operand: Expression;
  readonly target: CastTarget;
}

export type CastTarget =
  | { readonly kind: 'signed' | 'unsigned' | 'float' | 'double' | 'date' | 'year' }
  | { readonly kind: 'decimal'; readonly precision: number; readonly scale: number }
  | { readonly kind: 'datetime' | 'time'; readonly scale: number }
  /** BINARY is `char` with the character set `binary`. */
  | { readonly kind: 'char'; readonly length: number | null; readonly charset: string | null };

/** `CONVERT(x USING charset)`. */
export interface ConvertCharset {
  readonly kind: 'convert';
  readonly operand: Expression;
  /** In lower case. */
  readonly charset: string;
}

export interface Collate {
  readonly kind: 'collate';
  readonly operand: Expression;
  /** In lower case. */
  readonly collation: string;
}

export const TIME_UNITS = [
  'microsecond',
  'second',
  'minute',
  'hour',
  'day',
  'week',
  'month',
  'quarter',
  'year',
  'second_microsecond',
  'minute_microsecond',
  'minute_second',
  'hour_microsecond',
  'hour_second',
  'hour_minute',
  'day_microsecond',
  'day_second',
  'day_minute',
  'day_hour',
  'year_month',
] as const;

export type TimeUnit = (typeof TIME_UNITS)[number];

export interface Extract {
  readonly kind: 'extract';
  readonly unit: TimeUnit;
  readonly operand: Expression;
}

/** `date + INTERVAL ...` either way round, `date - INTERVAL ...`, DATE_ADD, DATE_SUB, ADDDATE, SUBDATE, TIMESTAMPADD. */
export interface DateArithmetic {
  readonly kind: 'dateArithmetic';
  readonly operator: '+' | '-';
  readonly date: Expression;
  readonly amount: Expression;
  readonly unit: TimeUnit;
}

/**
 * Functions with a syntax of their own arrive as ordinary calls:
 *
 * - SUBSTRING, SUBSTR and MID as `substring(text, from, length?)`
 * - TRIM as `trim`, `ltrim` or `rtrim` of `(text, removed?)`
 * - `POSITION(part IN text)` as `locate(part, text)`
 * - TIMESTAMPDIFF as `timestampdiff(unit, from, to)`, with the unit as a lower-case string literal
 * - `||` under PIPES_AS_CONCAT as `concat(left, right)`
 */
export interface FunctionCall {
  readonly kind: 'call';
  /** In lower case. */
  readonly name: string;
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  /** `COUNT(*)`, which has no arguments. */
  readonly star: boolean;
  /** GROUP_CONCAT's own, or that of WITHIN GROUP. */
  readonly orderBy?: readonly Ordering[];
  readonly separator?: string;
  /** Within MariaDB's GROUP_CONCAT and JSON_ARRAYAGG. */
  readonly limit?: Limit;
  readonly over?: Window;
}
