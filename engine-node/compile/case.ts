import type { Call } from '../../sql/expression.js';
import { commonForm } from '../runtime/formats.js';
import type { Row } from './row.js';
import { textOf, type Value } from './values.js';

/** Only the branch that is taken is computed, so the others cannot fail. */
export function compileCase(row: Row, call: Call): Value {
  const { code } = row;
  const { args } = call;
  const isResult = (i: number): boolean => i % 2 === 1 || i === args.length - 1;
  const drafts = args.map((arg, i) => (isResult(i) ? code.draft(() => row.value(arg)) : undefined));
  const results = drafts.flatMap((draft) => draft?.result ?? []);
  const present = results.filter(({ isNull }) => isNull !== 'true');
  const form = commonForm((present.length > 0 ? present : results).map((result) => result.form));
  const isText = form.kind === 'text';
  const chosen = code.variable('chosen', isText ? 'NO_TEXT' : '0');
  const isNull = results.some((result) => result.isNull) ? code.variable('isNull', 'false') : undefined;
  const label = code.program.name('branches');
  code.block(`${label}:`, () => {
    for (const [i, draft] of drafts.entries()) {
      if (!draft) continue;
      code.when(i % 2 === 1 ? row.test(args[i - 1]!) : undefined, () => {
        const result = code.place(draft);
        if (result.isNull !== 'true') code.line(`${chosen} = ${isText ? textOf(code, result) : result.code};`);
        if (result.isNull) code.line(`${isNull} = ${result.isNull};`);
        code.line(`break ${label};`);
      });
    }
  });
  // The NULL of a branch that is guarded against it, as in COALESCE, never comes out.
  return { code: chosen, isNull: call.nullable ? isNull : undefined, form };
}
