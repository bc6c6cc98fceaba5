import type { Dice } from '../dice.js';

export type Kind = 'int' | 'dec' | 'real' | 'text' | 'date' | 'time' | 'json';

export interface Table {
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly kind: Kind }[];
}

const quoted = (values: string): string[] => values.split('|').map((value) => `'${value}'`);
const SMALL = '0|1|2|3|7|12|25|100';
const WORDS = 'a|A|ab|AB|a |b| b||abc|a,b|Zebra|é|Été|ß|ss|12|-3.5|1e2|7up|2024-02-29|2021-01-03 10:20:30|x%y';
const DAYS = '2024-02-29|2024-01-31|2023-12-31|2021-01-03|2000-01-01|1999-12-31|2018-12-31|1970-01-02';
const MOMENTS = '2024-02-29 23:59:59|2024-03-10 02:30:00|2021-01-03 00:00:00|1999-12-31 12:00:01|2024-01-31 13:05:09';
const DOCUMENTS = String.raw`{"a": 1, "bb": "x"}|{"bb": [1, "a", null], "a": {"a": true}}|[1, 2]|["a", {"a": 2.5}]|"a"|12|null|{"a": "é\\""}`;
const TIMES = '00:00:00|10:20:30|23:59:59|-01:30:00|100:00:01|12:00:00';

/** Each type with values at its edges and values that it shares with others. */
const TYPES: readonly (readonly [Kind, string, string])[] = [
  ['int', 'INT', `${SMALL}|-1|-7|2147483647|-2147483648`],
  ['int', 'TINYINT', `${SMALL}|-128|127`],
  ['int', 'INT UNSIGNED', `${SMALL}|4294967295`],
  ['int', 'BIGINT', `${SMALL}|-5|9007199254740993|-9007199254740993`],
  ['int', 'BIGINT UNSIGNED', `${SMALL}|18446744073709551615`],
  ['int', 'SMALLINT(4) ZEROFILL', SMALL],
  ['int', 'YEAR', '1999|2000|2024|2155'],
  ['int', 'BIT(8)', 'a|A|0'],
  ['dec', 'DECIMAL(10,2)', `${SMALL}|2.5|-2.5|0.05|-0.01|99999999.99`],
  ['dec', 'DECIMAL(24,6)', `${SMALL}|0.333333|-1.5|123456789012345678.000001`],
  ['real', 'DOUBLE', `${SMALL}|0.1|2.5|-0.5|1e15|1.005|1e-7`],
  ['real', 'FLOAT', `${SMALL}|0.1|-2.5|1234567.9`],
  ['real', 'DOUBLE(9,2)', `${SMALL}|0.1|2.67|-0.25`],
  ['text', 'VARCHAR(30)', `${WORDS}|😀`],
  ['text', 'VARCHAR(30) COLLATE utf8mb4_bin', WORDS],
  ['text', 'TEXT COLLATE utf8mb4_unicode_ci', WORDS],
  ['text', 'CHAR(20) CHARACTER SET latin1', WORDS],
  ['text', 'VARBINARY(30)', WORDS],
  ['text', "ENUM('b', 'a', '12', 'Zebra')", 'a|b|12|Zebra'],
  ['text', "SET('b', 'a', 'abc')", '|a|a,b|abc,b'],
  ['json', 'JSON', DOCUMENTS],
  ['date', 'DATE', DAYS],
  ['date', 'DATE', `${DAYS}|0000-00-00`],
  ['date', 'DATETIME', `${MOMENTS}|2024-11-03 01:30:00|9999-12-31 23:59:59`],
  ['date', 'DATETIME(6)', `${MOMENTS}|2023-12-31 23:59:59.999999|2024-02-29 00:00:00.5`],
  // The engine holds microseconds in another way when some are far from the present.
  ['date', 'DATETIME(6)', `${MOMENTS}|1899-12-31 23:59:59.999999|2500-02-28 12:00:00.000001`],
  ['date', 'TIMESTAMP(6)', `${MOMENTS}|2020-06-01 08:00:00.250001|2024-11-03 08:30:00|2024-12-31 23:59:59.999999`],
  ['date', 'DATETIME', `${MOMENTS}|2020-00-05 01:02:03|2020-03-00 00:00:00`],
  ['date', 'DATE', `${DAYS}|2021-02-30`],
  ['date', 'TIMESTAMP(3)', `${MOMENTS}|2020-06-01 08:00:00.25|2024-11-03 08:30:00|2024-11-03 09:10:00`],
  ['date', 'TIMESTAMP', `${MOMENTS}|0000-00-00`],
  ['time', 'TIME', TIMES],
  ['time', 'TIME(2)', `${TIMES}|-00:00:00.25|09:59:59.99`],
];

const INDEXES = ['KEY (#)', 'KEY (#)', 'KEY (# DESC)', 'KEY (k, #)', 'KEY (#, k)', 'UNIQUE (#, id)'];

/** Tables with a key `id`, a column `k` of few values to join and group by, and a column of every type. */
export function generateSchema(dice: Dice): { tables: Table[]; statements: string[] } {
  const statements = ["SET sql_mode = 'ALLOW_INVALID_DATES'"];
  const tables = [24, 9, 5].map((rows, index): Table => {
    const name = `t${index}`;
    const columns = TYPES.map(([kind, type, values], i) => ({
      name: `c${i}`,
      kind,
      type,
      values: quoted(values),
      nullable: dice.below(4) > 0,
    }));
    const declarations = columns.map(
      (column) => `${column.name} ${column.type} ${column.nullable ? 'NULL' : 'NOT NULL'}`,
    );
    const row = (id: number): string => {
      const values = columns.map((column) =>
        column.nullable && dice.below(7) === 0 ? 'NULL' : dice.pick(column.values),
      );
      return `(${id + 1}, ${dice.pick(['0', '1', '1', '2', '3', 'NULL'])}, ${values.join(', ')})`;
    };
    // The source converts a value in other ways to look it up in an index.
    const indexes = columns.flatMap(({ name, type }) =>
      dice.below(4) > 0 || type === 'JSON'
        ? []
        : `, ${dice.pick(INDEXES).replace('#', type.startsWith('TEXT') ? `${name}(2)` : name)}`,
    );
    statements.push(
      `CREATE TABLE ${name} (id INT PRIMARY KEY, k INT, ${declarations.join(', ')}${dice.pick(['', ', KEY (k)'])}${indexes.join('')})`,
      `INSERT INTO ${name} VALUES ${Array.from({ length: rows }, (_, id) => row(id)).join(', ')}`,
    );
    return { name, columns };
  });
  return { tables, statements: [...statements, 'SET sql_mode = DEFAULT'] };
}
