/** Where a literal means to the source exactly what a parameter does. */
import { INTEGER_WIDTHS, WireType } from '../../mysql/wire-types.js';
import { decline } from '../../sql/errors.js';
import type { Dialect } from '../../sql/session.js';
import type { Parameter, Placeholder } from '../../sql/variables/placeholders.js';

const DATE = /^\d{4}-\d\d-\d\d$/;
const DATETIME = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d{1,6})?)?$/;

/** The value whose literal stands for a parameter. Declines if there may be none. */
export function asSourceReads(
  parameter: Parameter,
  role: Placeholder['role'] | undefined,
  sentType: number,
  derivedType: number,
  { flavor }: Dialect,
): Parameter {
  if (role === 'count') return flavor === 'mysql' && parameter.kind === 'double' ? unsure() : parameter;
  if (flavor === 'mysql') return role === 'compared' ? asDerived(parameter, derivedType) : unsure();
  // MariaDB types a parameter by its value, as it does a literal, but these keep a type that no literal has.
  const hasOwnType = parameter.kind === 'null' || sentType === WireType.float;
  return hasOwnType && role !== 'compared' ? unsure() : parameter;
}

/** MySQL derives a parameter's type from its place, and converts the value to that instead of comparing the two. */
function asDerived(parameter: Parameter, derived: number): Parameter {
  const isInteger = INTEGER_WIDTHS[derived] !== undefined && derived !== WireType.year;
  const isNumber = isInteger || derived === WireType.decimal || derived === WireType.double;
  const isString = derived === WireType.varString || derived === WireType.string;
  const hasTime = derived === WireType.datetime || derived === WireType.timestamp;
  switch (parameter.kind) {
    case 'null':
      return parameter;
    case 'integer':
    case 'decimal':
    case 'double':
      return isNumber ? parameter : unsure();
    case 'date':
    case 'timestamp':
      return hasTime || (derived === WireType.date && parameter.kind === 'date') ? parameter : unsure();
    case 'string': {
      const text = Buffer.from(parameter.bytes).toString('latin1');
      if (isString || (hasTime ? DATETIME.test(text) : derived === WireType.date && DATE.test(text))) return parameter;
      if (isNumber && /^-?\d{1,15}$/.test(text)) return { kind: 'integer', text, unsigned: false };
      return derived === WireType.decimal && /^-?\d{1,30}\.\d{1,30}$/.test(text) ? { kind: 'decimal', text } : unsure();
    }
    default:
      return unsure();
  }
}

function unsure(): never {
  decline('the source may convert a parameter of this type, in this place, differently from a literal');
}
