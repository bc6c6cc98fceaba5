/** Formats between nodes. A dictionary goes by its name in the store, since each node holds it at another address. */
import { MyriadError } from '../../../sql/errors.js';
import type { Execution } from '../../leader/execution.js';
import { openDictionary } from '../../leader/table-input.js';
import { ARRAYS, exactForm, type Form, type Format } from '../../runtime/formats.js';

export function withoutAddresses(formats: readonly Format[]): Format[] {
  return formats.map(({ form, array, nullAs }) => ({
    form: form.kind === 'code' ? { ...form, dictionary: { ...form.dictionary, firstRef: 0 } } : form,
    array,
    nullAs,
  }));
}

/** Formats steer the code generator, so each is rebuilt from known kinds and plain numbers. */
export function localFormats(formats: readonly Format[], execution: Execution): Promise<Format[]> {
  return Promise.all(
    formats.map(async ({ form, array, nullAs }) => {
      if (typeof array !== 'string' || !Object.hasOwn(ARRAYS, array)) malformed();
      return { form: await localForm(form, execution), array, nullAs: nullAs === undefined ? nullAs : Number(nullAs) };
    }),
  );
}

async function localForm(form: Form, execution: Execution): Promise<Form> {
  switch (form.kind) {
    case 'exact':
      return exactForm(Number(form.range.min), Number(form.range.max));
    case 'double':
      return { kind: 'double' };
    case 'ref':
      return { kind: 'ref', hashedIn: form.hashedIn };
    case 'code': {
      const { name, size, hashedIn } = form.dictionary;
      return openDictionary({ object: name, size: Number(size) }, hashedIn, execution);
    }
    default:
      return malformed();
  }
}

function malformed(): never {
  throw new MyriadError('internal', 'another node sent rows in an unknown format');
}
