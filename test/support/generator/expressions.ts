import type { Dice } from '../dice.js';
import type { Kind, Table } from './schema.js';
import * as dates from './templates/dates.js';
import * as json from './templates/json.js';
import * as numbers from './templates/numbers.js';
import * as strings from './templates/strings.js';

/** `num` is any number, `any` any kind, `bool` a condition, and `same` one kind throughout a template. */
export type Slot = Kind | 'num' | 'any' | 'bool';

const list = (text: string): string[] => text.split(/\s*;\s*/).filter(Boolean);
const KINDS: readonly Kind[] = ['int', 'dec', 'real', 'text', 'date', 'time'];

const LITERALS: Record<Kind, string[]> = {
  int: list('0; 1; 2; 3; 7; 12; -1; -3; 100; 2024'),
  dec: list('0.5; 2.5; -1.25; 0.10; 100.000'),
  real: list('1e0; 2.5e0; -0.1e0; 1e10'),
  text: list("'a'; 'AB'; ''; 'b '; 'é'; '12'; '2.5'; ','; 'Zebra'; 'ss'"),
  date: list("DATE '2024-02-29'; '2021-01-03'; '2024-01-31 13:05:09'; TIMESTAMP '2000-01-01 00:00:00.5'"),
  json: list("JSON_ARRAY(1, 'a'); JSON_OBJECT('a', 1); JSON_OBJECT('bb', JSON_ARRAY(2)); JSON_ARRAY()"),
  time: list("TIME '10:20:30'; '12:00:00'; TIME '-00:00:01.5'"),
};

/** Values that columns hold, that they would hold after rounding, and that they cannot hold. */
const NUMBERS = list("0; 2; 7; '7'; 2.5; 0.6; '2.504'; 1.005; 0.1; 2.67e0; -1; 300; 24; 2024; 5000000000; '12x'");
const SOUGHT: Partial<Record<Kind, string[]>> = {
  int: NUMBERS,
  dec: NUMBERS,
  real: NUMBERS,
  text: [...LITERALS.text, "'a '", "'ß'", '0', '12', `'${'a'.padEnd(40)}b'`],
  date: list(`'2024-02-29'; '2024-02-29 23:59:58.6'; '2024-02-29 23:59:59'; '2021-01-03 00:00:00.4'; '1900-01-01';
    '9999-12-31'; 20240131; DATE '2021-01-03'; '2020-06-01 08:00:00.2504'`),
  time: list("'12:00:00'; '23:59:58.6'; TIME '10:20:29.996'; '-01:30:00'; '100:00:01'"),
};

/** A topic has templates for each kind of result, and words for its own slots. Both are separated by `;`. */
const TOPICS: readonly Record<'templates' | 'words', Record<string, string>>[] = [numbers, strings, dates, json];
const WORDS: Record<string, string[] | undefined> = Object.fromEntries(
  TOPICS.flatMap(({ words }) => Object.entries(words).map(([name, text]) => [name, list(text)])),
);

const CONDITIONALS =
  list(`IF({bool}, {same}, {same}); COALESCE({same}, {same}); NULLIF({same}, {same}); GREATEST({same}, {same});
  LEAST({same}, {same}); CASE WHEN {bool} THEN {same} END; CASE {int} WHEN {int} THEN {same} ELSE {same} END`);

const templatesOf = (kind: string): string[] => TOPICS.flatMap(({ templates }) => list(templates[kind] ?? ''));
const TEMPLATES = Object.fromEntries([...KINDS, 'json', 'bool'].map((kind) => [kind, templatesOf(kind)]));

/** Random expressions over the columns of some tables, by their aliases. */
export class Expressions {
  constructor(
    protected readonly dice: Dice,
    private readonly tables: Readonly<Record<string, Table>>,
  ) {}

  column(kind: Kind): string {
    const [alias, { columns }] = this.dice.pick(Object.entries(this.tables));
    return `${alias}.${this.dice.pick(columns.filter((column) => column.kind === kind)).name}`;
  }

  /** A test of a column against constants, such as an index can answer. */
  lookup(kind = this.dice.pick(KINDS), column = this.column(kind)): string {
    const { dice } = this;
    const value = (): string => dice.pick(dice.below(8) > 0 ? SOUGHT[kind]! : LITERALS[dice.pick(KINDS)]);
    const test = dice.pick([
      '= #',
      '= #',
      '< #',
      '>= #',
      '> #',
      '<> #',
      '<=> #',
      'IN (#, #)',
      'NOT IN (#, #)',
      'BETWEEN # AND #',
    ]);
    return `${column} ${test.replaceAll('#', value)}`;
  }

  of(slot: Slot, depth: number): string {
    const { dice } = this;
    if (slot === 'num' || slot === 'any') return this.of(dice.pick(slot === 'num' ? KINDS.slice(0, 3) : KINDS), depth);
    if (slot !== 'bool' && depth <= 0) return dice.below(4) > 0 ? this.column(slot) : `(${dice.pick(LITERALS[slot])})`;
    const isConditional = slot !== 'bool' && dice.below(6) === 0;
    const same = isConditional ? slot : dice.pick(KINDS);
    const filled = dice
      .pick(isConditional ? CONDITIONALS : TEMPLATES[slot]!)
      .replace(/\{([a-z]+)\}/g, (_, name: string) => {
        if (WORDS[name]) return dice.pick(WORDS[name]);
        // Now and then an argument is of the wrong kind, and has to be converted.
        return this.of(
          dice.below(16) === 0 ? 'any' : name === 'same' ? same : (name as Slot),
          dice.below(Math.max(depth, 0)),
        );
      });
    return `(${filled})`;
  }
}

/** The same, with aggregates in place of columns. */
export class OverGroups extends Expressions {
  override column(kind: Kind): string {
    const { dice } = this;
    if (kind === 'json') return `JSON_ARRAY(COUNT(*))`;
    if (kind === 'text') return `GROUP_CONCAT(${super.column(kind)} ORDER BY a.id)`;
    if (kind === 'dec') return `${dice.pick(['SUM', 'AVG', 'AVG', 'MAX'])}(${super.column(dice.pick(['int', 'dec']))})`;
    return `${dice.pick(kind === 'int' ? ['MIN', 'MAX', 'COUNT'] : ['MIN', 'MAX'])}(${super.column(kind)})`;
  }
}
