import type { Column } from '../../sql/expression.js';
import type { SortStep } from '../plan/physical.js';
import { Groups } from './groups.js';
import type { Loop, Stage } from './loop.js';
import { SortedRows } from './sorted-rows.js';

/** A guess at how many rows filters drop for each that they pass. */
const LIKELY_THINNING = 8;

/** Keeps the first few rows of each partition, in a group that has room for them and for one that would join them. */
export function compileTopOfEach(loop: Loop, step: SortStep, partition: readonly Column[], tasks: number): Stage {
  const { code } = loop;
  const keep = step.keep!;
  const rows = new SortedRows(loop, [...step.keys, ...step.ties], step.columns);
  const groups = new Groups(loop, partition);
  const counter = groups.addCells([0], (keep + 1) * rows.width);
  const layout = `{ counter: ${counter}, rowWidth: ${rows.width}, keep: ${keep}, compare: ${rows.comparator()} }`;
  const { table, cells, group, mostGroups } = groups.find(
    'task',
    loop.mostRows / tasks / LIKELY_THINNING,
    (shape) => `new TopRows(memory, ${shape}, ${layout})`,
  );

  const held = code.constant('held', `${cells(`${group} + ${counter}`)} | 0`);
  const next = code.constant('next', `(${group} + ${counter + 1} + Math.imul(${held}, ${rows.width})) | 0`);
  code.when(`${held} < ${keep} || ${rows.prefix.code} <= ${cells(`${next} - ${rows.width}`)}`, () => {
    rows.write(cells, next);
    code.line(`${table}.admit(${group});`);
  });
  const mostRows = Math.min(loop.mostRows, mostGroups * keep * tasks);
  return { rows: table, endsWithSplit: false, mostRows, bind: (drained) => rows.bind(table, drained) };
}
