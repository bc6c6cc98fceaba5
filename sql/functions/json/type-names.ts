/** JSON_TYPE. */
import { decline } from '../../errors.js';
import { type Expr, literalText } from '../../expression.js';
import { COERCIBILITY, isJson, type StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { type Context, defineOperation, isMysql } from '../operation.js';
import { documentOf } from './arguments.js';
import { kindOf } from './documents.js';
import { mayBeOpaque } from './opaque.js';
import { PathFinder } from './paths.js';

const LONGEST_NAME = 'UNSIGNED INTEGER'.length;

function mariadbName(part: Text): string {
  const kind = kindOf(part);
  if (kind !== 'number') return kind.toUpperCase();
  const number = part.toString('latin1');
  if (/e/i.test(number)) decline('JSON_TYPE of a number with an exponent');
  return number.includes('.') ? 'DOUBLE' : 'INTEGER';
}

/** MySQL remembers the SQL type that a value was made from, which its print does not show. */
function possibleMysqlNames(part: Text): string[] {
  const kind = kindOf(part);
  if (mayBeOpaque(part)) return ['STRING', 'DATE', 'TIME', 'DATETIME', 'TIMESTAMP', 'BLOB', 'BIT', 'OPAQUE'];
  if (kind !== 'number') return [kind.toUpperCase()];
  return /[.e]/.test(part.toString('latin1')) ? ['DOUBLE', 'DECIMAL'] : ['INTEGER', 'UNSIGNED INTEGER', 'DECIMAL'];
}

const mariadbType = defineOperation('jsonType', {
  create: () => {
    const [whole, result] = [new PathFinder(), new Text()];
    return (document: Text) => result.write(mariadbName(whole.find(document)!));
  },
});

/** Any further arguments are all that the name is compared with. */
const mysqlType = defineOperation('mysqlJsonType', {
  create: ({ args }) => {
    const tested = args.slice(1).map(({ value }) => Buffer.from(value as Uint8Array).toString());
    const matters = (name: string): boolean => tested.length === 0 || tested.includes(name);
    const result = new Text();
    return (json: Text) => {
      const names = possibleMysqlNames(json);
      if (names.length > 1 && names.some(matters)) decline("MySQL's print of a JSON value does not show its type");
      return result.write(names[0]!);
    };
  },
});

export function typeName(document: Expr, context: Context): Expr {
  const type: StringType = {
    kind: 'string',
    collation: isMysql(context) ? 'utf8mb4_bin' : 'utf8mb3_general_ci',
    length: LONGEST_NAME,
    coercibility: COERCIBILITY.literal,
    // Having read text, MySQL may put the name into JSON as bytes.
    ...(isMysql(context) && !isJson(document.type) && { nests: 'maybe' }),
  };
  return (isMysql(context) ? mysqlType : mariadbType)(type, documentOf(document, context));
}

/** `JSON_TYPE(x) = 'NULL'` need not know which kind of number `x` is. Anything but such a test is left as it is. */
export function typeNameAmong(name: Expr, items: readonly Expr[]): Expr {
  const isName = (item: Expr): boolean => /^[A-Z]+( [A-Z]+)?$/.test(literalText(item) ?? '');
  const isTest = name.kind === 'call' && name.name === 'mysqlJsonType' && items.every(isName);
  return isTest ? mysqlType(name.type, name.args[0]!, ...items) : name;
}
