import { type Call, columnsOf } from '../../sql/expression.js';
import { isPredicate } from '../../sql/functions/logic.js';
import { narrowestFormat, TRUTH } from '../runtime/formats.js';
import type { FunctionBuilder } from './program-builder.js';
import type { Row } from './row.js';
import { element, load, unlessNull, type Value } from './values.js';

/** A predicate on one column with a dictionary is worked out once for each entry, and once for NULL. */
export function lookUpByCode(row: Row, call: Call, rowFor: (code: FunctionBuilder) => Row): Value | undefined {
  if (!isPredicate(call) || call.name === 'isNull') return undefined;
  const [column, other] = columnsOf(call);
  if (!column || other || column.type.kind !== 'string') return undefined;
  const subject = row.value(column);
  const { form } = subject;
  if (form.kind !== 'code') return undefined;

  const { program } = row.code;
  let format = narrowestFormat(TRUTH, false);
  const fill = program.define('testEntries', 'size', (code) => {
    const entries = rowFor(code);
    entries.bind(column.id, () => ({ code: 'entry', isNull: subject.isNull && '(entry === size)', form }));
    code.line('const results = new Uint8Array(size + 1);');
    code.block(`for (let entry = 0; entry ${subject.isNull ? '<=' : '<'} size; entry++)`, () => {
      const result = entries.value(call);
      format = narrowestFormat(TRUTH, result.isNull !== undefined);
      code.line(`results[entry] = ${element(code, result, call.type, format)};`);
    });
    code.line('return results;');
  });
  const size = program.parameter(form.dictionary.size);
  const results = row.code.local('results', program.member('results', `${fill}(${size})`));
  const entry = subject.isNull
    ? unlessNull([subject], row.code.local('size', `${size} | 0`), subject.code)
    : subject.code;
  return load(row.code, `${results}[${entry}]`, format);
}
