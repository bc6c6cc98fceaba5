import type { Dice } from '../dice.js';
import { Expressions, OverGroups, type Slot } from './expressions.js';
import type { Table } from './schema.js';
import { CHOICES, MARIADB_SHAPES, MYSQL_SHAPES, SHAPES } from './shapes.js';

/** What reports do with a mean, whose hidden digits the source may or may not have dropped. */
const USES = [
  '#',
  '100 * #',
  'ROUND(#, 2)',
  '# / 7',
  'COALESCE(#, 0)',
  '# > 2.3333',
  'IF(# > 5, #, 0)',
  'ROUND(LN(#), 3)',
];
const MEANS = ['AVG(#)', 'AVG(#)', 'SUM(# / 7)', 'AVG(# / 60)', 'MAX(# / 3)', 'SUM(#) / COUNT(*)'];

/** Half of the queries only compute one expression for each row. */
export function generateQuery(dice: Dice, tables: readonly Table[], isMysql: boolean): string {
  const aliased: Record<string, Table> = {
    a: dice.pick([tables[0]!, ...tables]),
    b: dice.pick(tables),
    c: dice.pick(tables),
  };
  const keyKind = dice.pick(['int', 'dec', 'text', 'date', 'time'] as const);
  const soughtKind = keyKind === 'text' ? 'real' : keyKind;
  let sought: string | undefined;
  const shape =
    dice.below(2) === 0
      ? 'SELECT a.id, {A.any} FROM {a}'
      : dice.pick([...SHAPES, ...(isMysql ? MYSQL_SHAPES : MARIADB_SHAPES)]);
  return shape.replace(/\{(?:([A-Z]+)\.)?(\w+)\}/g, (_, scope: string | undefined, name: string) => {
    if (!scope) return aliased[name] ? `${aliased[name].name} ${name}` : dice.pick(CHOICES[name]!);
    const aliases = scope.toLowerCase().split('');
    const named = Object.fromEntries(aliases.map((alias) => [alias, aliased[alias]!]));
    const expressions = new Expressions(dice, named);
    const exact = (): string => expressions.column(dice.pick(['int', 'dec']));
    const key = (): string => expressions.column(keyKind);
    const windowed = (): string => `${dice.pick(['SUM', 'AVG', 'MIN', 'MAX', 'COUNT'])}(${exact()})`;
    if (name === 'key' || name === 'exact' || name === 'windowed') return { key, exact, windowed }[name]();
    if (name === 'sought') return (sought = expressions.column(soughtKind));
    if (name === 'lookup') return sought ? expressions.lookup(soughtKind, sought) : expressions.lookup();
    if (name === 'overall') return new OverGroups(dice, named).of('any', 1 + dice.below(2));
    if (name === 'report') return dice.pick(USES).replaceAll('#', dice.pick(MEANS).replace('#', exact));
    if (name === 'trend')
      return dice.pick(USES).replaceAll('#', `AVG(${exact()}) OVER (ORDER BY a.id ${dice.pick(CHOICES.frame!)})`);
    if (name !== 'aggregate') return expressions.of(name as Slot, 1 + dice.below(3));
    const ids = aliases.map((alias) => `${alias}.id`).join(', ');
    return dice.pick([
      windowed,
      windowed,
      () => `COUNT(DISTINCT ${key()})`,
      () => `SUM(DISTINCT ${exact()})`,
      () => `MAX(${expressions.column(dice.pick(['date', 'time', 'real']))})`,
      () => `SUM(${expressions.of('bool', 1)})`,
      () => `GROUP_CONCAT(${key()} ORDER BY ${ids})`,
    ])();
  });
}
