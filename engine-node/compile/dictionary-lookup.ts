/** An expression of one column with a dictionary is worked out once for each entry, and once for NULL. */
import { type Call, type Column, columnsOf, type Expr } from '../../sql/expression.js';
import { isPredicate } from '../../sql/functions/logic.js';
import { cellFormat, type Form, type Format, narrowestFormat, TRUTH } from '../runtime/formats.js';
import { elementsOf } from './elements.js';
import type { FunctionBuilder, ProgramBuilder } from './program-builder.js';
import { Row } from './row.js';
import { element, load, storedForm, unlessNull, type Value } from './values.js';

/** No cell holds this. */
const NOT_YET = 'Infinity';

export function onlyStringColumn(expr: Expr): Column | undefined {
  const [column, other] = columnsOf(expr);
  return !other && column?.type.kind === 'string' ? column : undefined;
}

/** Defines an array with the predicate's value for each code, and last for NULL. */
export function resultsByCode(
  program: ProgramBuilder,
  predicate: Expr,
  column: Column,
  form: Form & { kind: 'code' },
  nullable: boolean,
): { results: string; format: Format } {
  let format = narrowestFormat(TRUTH, false);
  const fill = program.define('testEntries', 'size', (code) => {
    const entries = new Row(code, false);
    entries.bind(column.id, () => ({ code: 'entry', isNull: nullable ? '(entry === size)' : undefined, form }));
    code.line("const results = memory.array('Uint8Array', size + 1).fill(0);");
    code.block(`for (let entry = 0; entry ${nullable ? '<=' : '<'} size; entry++)`, () => {
      const result = entries.value(predicate);
      format = narrowestFormat(TRUTH, result.isNull !== undefined);
      code.line(`results[entry] = ${element(code, result, predicate.type, format)};`);
    });
    code.line('return results;');
  });
  return { results: program.member('results', `${fill}(${program.parameter(form.dictionary.size)})`), format };
}

export function lookUpByCode(row: Row, expr: Expr): Value | undefined {
  const { code } = row;
  const column = onlyStringColumn(expr);
  const subject = column && row.value(column);
  if (subject?.form.kind !== 'code') return undefined;
  const { size } = subject.form.dictionary;
  const entry = subject.isNull ? unlessNull([subject], code.number('size', size), subject.code) : subject.code;
  if (!isPredicate(expr)) return rememberedByCode(code, expr, column!, subject, entry, size);
  const { results, format } = resultsByCode(code.program, expr, column!, subject.form, subject.isNull !== undefined);
  return load(code, elementsOf(code, 'results', 'Uint8Array', results)(entry), format);
}

/** Computes an entry's result when a row first asks for it, so that entries which no row has cannot fail. */
function rememberedByCode(
  code: FunctionBuilder,
  expr: Expr,
  column: Column,
  subject: Value,
  entry: string,
  size: number,
): Value {
  const entries = new Row(code, false);
  entries.bind(column.id, () => subject);
  const draft = code.draft(() => entries.computed(expr as Call));
  if (draft.cheap) return code.place(draft);
  const { program } = code;
  const format = cellFormat(storedForm(draft.result, expr.type), draft.result.isNull !== undefined);
  const results = program.member(
    'results',
    `memory.array('Float64Array', ${program.parameter(size + 1)}).fill(${NOT_YET})`,
  );
  const cell = elementsOf(code, 'results', 'Float64Array', results)(entry);
  code.when(`${cell} === ${NOT_YET}`, () =>
    code.line(`${cell} = ${element(code, code.place(draft), expr.type, format)};`),
  );
  return load(code, cell, format);
}
