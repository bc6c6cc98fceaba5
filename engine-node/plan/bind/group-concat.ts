/** GROUP_CONCAT, like JSON's aggregates, is a window over each group, whose one result the group then keeps. */
import { decline } from '../../../sql/errors.js';
import { constant, type Expr } from '../../../sql/expression.js';
import { provided } from '../../../sql/functions/agreement.js';
import { collationOf, withCollation } from '../../../sql/functions/collations.js';
import { choose, firstNotNull } from '../../../sql/functions/conditionals.js';
import { stored } from '../../../sql/functions/decimals.js';
import { enclosed, jsonElement, jsonMember, noLongerThan } from '../../../sql/functions/json/building.js';
import { type Context, declineIfSource, isMysql } from '../../../sql/functions/operation.js';
import { unroundedKey } from '../../../sql/functions/fixed-doubles.js';
import { asKey } from '../../../sql/functions/results.js';
import { isNull, or, predicate } from '../../../sql/functions/logic.js';
import { integer } from '../../../sql/functions/scaled-integers.js';
import { LONGEST_BUILT } from '../../../sql/functions/strings/characters.js';
import { concat } from '../../../sql/functions/strings/concatenation.js';
import type { FunctionCall } from '../../../sql/syntax/tree.js';
import { BIGINT, type StringType } from '../../../sql/types.js';
import { nodesOf, outputIdsOf, type Plan } from '../logical.js';
import type { Statement } from '../statement.js';
import { UP_TO_ROW } from '../window-calls.js';
import type { OrderKey } from '../windowed.js';
import { membersOf } from './json-calls.js';
import { MOST_BYTES_IN_CHARACTER, shortEnough } from './long-keys.js';
import { hasSort, sureOrderOf } from './row-order.js';
import type { WindowList } from './window-list.js';

/** Without ORDER BY any order is right. A sorted table's, or else the primary keys', is the likeliest on the source. */
function impliedOrder({ rows, statement, readsAllRows }: Group): OrderKey[] {
  const inherited = readsAllRows ? sureOrderOf(rows, statement) : undefined;
  if (!inherited && hasSort(rows, statement))
    declineIfSource(statement.context, "GROUP_CONCAT may follow a subquery's order");
  const byKeys = nodesOf(rows)
    .flatMap((node) =>
      node.kind === 'scan'
        ? statement.version.tables[node.table]!.schema.primaryKey.map((position) => node.columns[position])
        : [],
    )
    .flatMap((column) => (column && outputIdsOf(rows).has(column.id) ? [{ expr: column, descending: false }] : []));
  return [...(inherited ?? []).map(({ column, descending }) => ({ expr: column, descending })), ...byKeys];
}

/** A temporary table holds longer text as a TEXT. */
const LONGEST_VARCHAR = 255;

interface Group {
  readonly rows: Plan;
  /** Without WHERE and GROUP BY, for which the source might index or sort them. */
  readonly readsAllRows: boolean;
  readonly windows: WindowList;
  readonly statement: Statement;
  /** Turns a value that all of the group's rows have into one of the group. */
  readonly keep: (value: Expr) => Expr;
}

interface Joining {
  /** What each row adds. */
  readonly part: Expr;
  readonly separator: string;
  /** The result is cut to this length. */
  readonly longest: number;
}

type Rule = (call: FunctionCall, args: readonly Expr[], written: readonly OrderKey[], group: Group) => Expr;

export const groupConcat: Rule = (call, args, written, group) => {
  const { context } = group.statement;
  if (args.some(({ type }) => type.kind === 'bit')) decline('GROUP_CONCAT of a BIT');
  const part = concat(args.map(stored), context);
  return joinParts(call, args, written, group, {
    part,
    separator: call.separator!,
    longest: context.groupConcatMaxLength,
  });
};

export const jsonAggregate: Rule = (call, args, written, group) => {
  const { context } = group.statement;
  const isArray = call.name === 'json_arrayagg';
  if (args.length !== (isArray ? 1 : 2)) decline(`${call.name.toUpperCase()} has the wrong number of arguments`);
  const member = membersOf(call, args, group.statement).at(-1)!;
  const part = isArray
    ? jsonElement(member, context)
    : concat(jsonMember(args[0]!, member, isMysql(context) ? ': ' : ':', context), context);
  const isLikeConcat = isArray && !isMysql(context);
  if (isLikeConcat && collationOf(part.type).charset === 'latin1')
    decline('MariaDB may send a JSON_ARRAYAGG of latin1 text unconverted');
  // MariaDB would cut an array short, and anywhere, and an object in a temporary table.
  const most = Math.min(isMysql(context) ? Infinity : context.groupConcatMaxLength - 2, LONGEST_BUILT);
  const text = joinParts(call, args, written, group, { part, separator: isLikeConcat ? ',' : ', ', longest: most + 5 });
  return enclosed(isArray ? 'array' : 'object', [noLongerThan(text, most)], false, context);
};

/** A list is sorted by what a temporary table holds for each key: zero for a NULL, and text cut to the list's length. */
function listKey(written: Expr, isArgument: boolean, { name }: FunctionCall, context: Context): Expr {
  const key = unroundedKey(stored(asKey(written, context)), context);
  const zero = constant(key.type.kind === 'string' ? new Uint8Array() : 0, key.type);
  const isZeroed = name === 'group_concat' && key.nullable && !isArgument && key.type.kind !== 'null';
  if (isZeroed && 'asNumber' in key.type)
    declineIfSource(context, 'GROUP_CONCAT is ordered by text that may be another type');
  const value = isZeroed ? firstNotNull([key, zero]) : key;
  const room = Math.floor(context.groupConcatMaxLength / MOST_BYTES_IN_CHARACTER);
  const [check] =
    key.type.kind === 'string' && key.type.length > LONGEST_VARCHAR ? shortEnough(key, room, context) : [];
  return check ? choose([check], [value, zero]) : value;
}

function joinParts(
  call: FunctionCall,
  args: readonly Expr[],
  written: readonly OrderKey[],
  group: Group,
  joining: Joining,
): Expr {
  const { windows, statement, keep } = group;
  if (args.some(({ kind, type }) => kind !== 'column' && type.kind === 'double' && type.decimals !== undefined))
    declineIfSource(statement.context, 'a temporary table may clip a computed DOUBLE(m,d)');
  const values = args.map(stored);
  let text = joining.part;
  const type: StringType = {
    ...(text.type as StringType),
    length: joining.longest,
    comparesRounded: true,
  };
  const byValue = values.map((expr) => ({ expr, descending: false }));
  const asked = written.map((key) => ({
    ...key,
    expr: listKey(key.expr, args.includes(key.expr), call, statement.context),
  }));
  if (call.distinct) {
    const number = windows.add({ partition: values, order: [] }, { kind: 'span', frame: UP_TO_ROW }, BIGINT, []);
    let isFirst = predicate('=', [number, integer(1)]);
    if (written.some(({ expr }) => !args.includes(expr))) {
      // A value has one place in the order only if all of its rows tie.
      const rank = windows.add({ partition: values, order: asked }, { kind: 'rank', dense: true }, BIGINT, []);
      const hasOnePlace = or([predicate('=', [rank, integer(1)]), ...values.map(isNull)]);
      isFirst = provided(hasOnePlace, isFirst, 'a value of GROUP_CONCAT(DISTINCT) has several places in its order');
    }
    text = choose([isFirst], [text, constant(null, text.type)]);
  }
  const order = asked.length > 0 ? asked : call.distinct ? byValue : impliedOrder(group);
  if (call.limit) {
    const { offset, count } = call.limit;
    if (asked.length === 0 || offset > 0 || count === 0)
      decline(`this LIMIT in ${call.name.toUpperCase()} is not supported`);
    const place = windows.add({ partition: [isNull(text)], order }, { kind: 'span', frame: UP_TO_ROW }, BIGINT, []);
    const isKept = predicate('<=', [place, integer(Math.min(count, Number.MAX_SAFE_INTEGER))]);
    text = choose([isKept], [text, constant(null, text.type)]);
  }
  const separator = new TextEncoder().encode(joining.separator);
  withCollation(constant(separator, { ...type, collation: 'utf8mb4_bin' }), type);
  const { charset } = collationOf(type);
  // A latin1 character is one byte on the source, however many it takes here.
  const unit = charset === 'latin1' ? 'character' : charset === 'binary' ? 'raw byte' : 'byte';
  return keep(
    windows.add({ partition: [], order }, { kind: 'concat', separator, longest: type.length, unit }, type, [text]),
  );
}
