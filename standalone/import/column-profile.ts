import type { SqlType } from '../../sql/types.js';
import type { Fields } from '../rows/fields.js';
import { type DateOrder, dependsOnOrder, orderShownBy, parseDate, type WrittenDate } from './dates.js';
import { DECIMAL_MARKS, type DecimalMark, isCode, respellNumber } from './numbers.js';

/** A value to show to the user, and where it is. */
export interface Sighting {
  readonly place: string;
  readonly text: string;
}

interface NumberSizes {
  whole: number;
  scale: number;
  exponent: boolean;
}

/** Whether it is a number or a date, in some spelling. */
export function isValue(cell: string): boolean {
  return parseDate(cell.trim()) !== undefined || DECIMAL_MARKS.some((mark) => respellNumber(cell.trim(), mark));
}

/** What stands for a missing value among numbers and dates. Among text it is text. */
export const MISSING = /^(?:|null|na|n\/a|#n\/a|nan|none|-)$/i;
const [ZERO, NINE] = [0x30, 0x39];
const LONGEST_TEXT = 65_535;
const DECIMAL_PRECISIONS = [18, 38, 65];
const [MOST_DECIMAL_SCALE, MOST_SECOND_DIGITS] = [30, 6];

/** Equal for values that differ only in digits that cannot change their type. */
function shapeOf(bytes: Uint8Array, start: number, end: number): number {
  let shape = 0;
  for (let i = start, leading = true; i < end; i++) {
    const byte = bytes[i]!;
    const isDigit = byte >= ZERO && byte <= NINE;
    shape = (Math.imul(shape, 0x01000193) + (isDigit && !(leading && byte === ZERO) ? NINE : byte)) | 0;
    leading &&= !isDigit;
  }
  return shape;
}

/** The readings that a column's values have allowed so far. */
export class ColumnProfile {
  /** By the decimal marks with which all values are numbers. */
  readonly numbers = new Map<DecimalMark, NumberSizes>();
  /** A number whose value depends on the mark. */
  ambiguousNumber: Sighting | undefined;
  /** While all values are dates. */
  dates:
    { hasTime: boolean; fraction: number; order?: DateOrder; unordered?: Sighting; shortYear?: Sighting } | undefined;
  /** The value that made text of what had been numbers or dates. */
  spoiler: Sighting | undefined;
  isEmpty = true;
  private hasValues = false;
  /** A first value that is text, until the next shows whether it was the odd one out. */
  private opening: Sighting | undefined;
  private longest = 0;
  private readonly shapes = new Set<number>();

  /** With a given type, values that are not of it tell nothing: they are refused when they are loaded. */
  constructor(
    private readonly given: SqlType | undefined,
    mark: DecimalMark | undefined,
  ) {
    if (!given || ['integer', 'decimal', 'double'].includes(given.kind)) {
      for (const each of mark ? [mark] : DECIMAL_MARKS) this.numbers.set(each, { whole: 0, scale: 0, exponent: false });
    }
    if (!given || given.kind === 'date' || given.kind === 'datetime') this.dates = { hasTime: false, fraction: 0 };
  }

  observe(path: string, fields: Fields, field: number): void {
    if (fields.isNull(field)) return;
    const [start, end] = [fields.starts[field]!, fields.ends[field]!];
    this.isEmpty = false;
    this.longest = Math.max(this.longest, end - start);
    if (this.opening) {
      const text = fields.text(field);
      if (isValue(text) && !isCode(text)) this.spoiler = this.opening;
      this.opening = undefined;
    }
    if (this.numbers.size === 0 && !this.dates) return;
    const shape = shapeOf(fields.bytes, start, end);
    if (this.shapes.has(shape)) return;
    const text = fields.text(field).trim();
    const date = this.dates && parseDate(text);
    if (!MISSING.test(text)) this.observeValue(date, { place: `${path}: line ${fields.line}`, text });
    // Any date may be the one that shows the order.
    if (!date?.unordered || this.dates?.order) this.shapes.add(shape);
  }

  /** The narrowest of a few roomy types, so that later rows and files are likely to fit too. */
  declaredType(mark: DecimalMark | undefined): string {
    const text = this.longest > LONGEST_TEXT ? 'longtext' : 'text';
    if (!this.hasValues) return text;
    if (this.dates) {
      const scale = Math.min(this.dates.fraction, MOST_SECOND_DIGITS);
      return this.dates.hasTime ? `datetime${scale > 0 ? `(${scale})` : ''}` : 'date';
    }
    const sizes = this.numbers.get(mark ?? 'point');
    if (!sizes) return text;
    if (sizes.exponent) return 'double';
    const precision = DECIMAL_PRECISIONS.find((digits) => digits >= sizes.whole + sizes.scale);
    if (!precision || sizes.scale > MOST_DECIMAL_SCALE) return text;
    return sizes.scale === 0 && precision === DECIMAL_PRECISIONS[0] ? 'bigint' : `decimal(${precision},${sizes.scale})`;
  }

  private observeValue(date: WrittenDate | undefined, sighting: Sighting): void {
    const { text } = sighting;
    const marks = [...this.numbers.keys()];
    const numbers = marks.map((mark) => (this.given || !isCode(text) ? respellNumber(text, mark) : undefined));
    if (!date && !numbers.some(Boolean)) {
      if (this.given) return;
      if (!isCode(text)) this[this.hasValues ? 'spoiler' : 'opening'] = sighting;
    }
    this.hasValues = true;
    if (date) this.observeDate(date, sighting);
    else this.dates = undefined;
    marks.forEach((mark, i) => this.observeNumber(mark, numbers[i]));
    if (this.numbers.size > 1 && numbers[0] !== numbers[1]) this.ambiguousNumber ??= sighting;
  }

  private observeNumber(mark: DecimalMark, number: string | undefined): void {
    if (number === undefined) return void this.numbers.delete(mark);
    const sizes = this.numbers.get(mark)!;
    const [, whole, fraction = '', exponent] = /(\d+)(?:\.(\d+))?(e)?/i.exec(number)!;
    sizes.whole = Math.max(sizes.whole, whole!.length);
    sizes.scale = Math.max(sizes.scale, fraction.length);
    sizes.exponent ||= exponent !== undefined;
  }

  private observeDate(date: WrittenDate, sighting: Sighting): void {
    const dates = this.dates!;
    dates.hasTime ||= date.clock !== undefined;
    dates.fraction = Math.max(dates.fraction, date.fraction.length);
    dates.order ??= orderShownBy(date);
    if (dependsOnOrder(date)) dates.unordered ??= sighting;
    if (date.year.length === 2) dates.shortYear ??= sighting;
  }
}
