import type { ColumnSchema } from '../../sql/schema.js';
import { type ColumnSink, fieldLoader, type FieldLoader, loadText } from '../rows/field-loader.js';
import { textOf } from '../rows/fields.js';
import { MISSING } from './column-profile.js';
import { parseDate, spellDate } from './dates.js';
import { type DecimalMark, isCode, respellNumber } from './numbers.js';
import type { Spelling } from './spelling.js';

const [COMMA, MINUS, POINT, ZERO, NINE] = [0x2c, 0x2d, 0x2e, 0x30, 0x39];
const scratch = new Uint8Array(80);

/** Loads values as people write them. `guessed` says that the type is our guess, which must lose nothing. */
export function writtenValueLoader(
  column: ColumnSchema,
  sink: ColumnSink,
  { mark, order, shortYears }: Spelling,
  guessed: boolean,
): FieldLoader {
  const load = fieldLoader(column, sink);
  const orRespelled =
    (quickly: FieldLoader, respell: (text: string) => string | undefined): FieldLoader =>
    (bytes, start, end) => {
      if (quickly(bytes, start, end)) return true;
      const text = textOf(bytes, start, end).trim();
      if (!MISSING.test(text)) return loadText(load, respell(text));
      if (column.nullable) sink.addNull();
      return column.nullable;
    };

  const kind = column.type?.kind;
  if (kind === 'date' || kind === 'datetime') {
    return orRespelled(load, (text) => {
      const date = parseDate(text);
      return date && (shortYears || date.year.length > 2) ? spellDate(date, order, kind === 'datetime') : undefined;
    });
  }
  if (kind !== 'integer' && kind !== 'decimal' && kind !== 'double') return load;
  return orRespelled(plainNumberLoader(load, mark), (text) =>
    (guessed && isCode(text)) || (!mark && /[.,]/.test(text)) ? undefined : respellNumber(text, mark ?? 'point'),
  );
}

/** Takes, without making a string, the numbers that have only a minus, digits and the mark, and no leading zero. */
function plainNumberLoader(load: FieldLoader, mark: DecimalMark | undefined): FieldLoader {
  const markByte = mark && (mark === 'point' ? POINT : COMMA);
  return (bytes, start, end) => {
    const first = bytes[start] === MINUS ? start + 1 : start;
    if (bytes[first] === ZERO && first + 1 < end && bytes[first + 1] !== markByte) return false;
    for (let i = first; i < end; i++) {
      const byte = bytes[i]!;
      if ((byte < ZERO || byte > NINE) && byte !== markByte) return false;
    }
    if (markByte !== COMMA) return load(bytes, start, end);
    for (let i = start; i < end; i++) scratch[i - start] = bytes[i] === COMMA ? POINT : bytes[i]!;
    return end - start <= scratch.length && load(scratch, 0, end - start);
  };
}
