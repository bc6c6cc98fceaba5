import { MyriadError } from '../../sql/errors.js';
import type { ColumnSchema } from '../../sql/schema.js';
import type { ColumnSink, FieldLoader } from './field-loader.js';
import type { Fields } from './fields.js';

/** A field of a file, and the column that it fills. */
export interface FieldTarget {
  readonly field: number;
  readonly column: ColumnSchema;
  readonly sink: ColumnSink;
  readonly load: FieldLoader;
}

/** A field that its column's type cannot hold. Where types are guessed, a second guess may. */
export class Misfit extends MyriadError {}

/** Adds a record of `width` fields to their columns. Empty fields beyond those are no matter. */
export function loadRecord(place: string, width: number, targets: readonly FieldTarget[], fields: Fields): void {
  if (fields.count !== width) checkWidth(place, width, fields);
  const { bytes, starts, ends } = fields;
  for (const target of targets) {
    const { field } = target;
    if (fields.isNull(field) && target.column.nullable) target.sink.addNull();
    else if (fields.isNull(field) || !target.load(bytes, starts[field]!, ends[field]!)) {
      throw misfit(place, target, fields);
    }
  }
}

export function checkWidth(place: string, width: number, fields: Fields): void {
  if (fields.count >= width && fields.isBlankFrom(width)) return;
  throw new MyriadError('badValue', `${place} ${fields.line}: expected ${width} fields, but found ${fields.count}`);
}

function misfit(place: string, { field, column }: FieldTarget, fields: Fields): Misfit {
  const where = `${place} ${fields.line}, column ${field + 1} (${column.name})`;
  const type = `${column.declaredType}${column.nullable ? '' : ' NOT NULL'}`;
  const garbled = fields.text(field).includes('\ufffd') ? ', since it is not UTF-8 (see --encoding)' : '';
  return new Misfit('badValue', `${where}: ${fields.quote(field)} is not a value of ${type}${garbled}`);
}
