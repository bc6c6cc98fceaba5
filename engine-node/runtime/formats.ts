/** How values are held, in generated code and in arrays. */
import { magnitude, type Range } from '../../sql/values/exact.js';

/** A string in the pool. See `StringHeap`. */
export type StringRef = number;

export interface Dictionary {
  /** The store's name for it. Codes compare only within one dictionary. */
  readonly name: string;
  readonly size: number;
  readonly firstRef: StringRef;
  readonly hashedIn: string;
}

export type Form =
  /** A scaled integer. Its range decides the arithmetic: int32, safe doubles, or wide, which is an `Exact`. */
  | { readonly kind: 'exact'; readonly range: Range }
  | { readonly kind: 'double' }
  | { readonly kind: 'code'; readonly dictionary: Dictionary }
  | { readonly kind: 'ref'; readonly hashedIn: string }
  /** A `Text` that is good for one row. Arrays never hold this form. */
  | { readonly kind: 'text' };

export const ARRAYS = { Uint8Array, Uint16Array, Int32Array, Float64Array };
export type ArrayKind = keyof typeof ARRAYS;
export type ArrayOf<Kind extends ArrayKind> = {
  Uint8Array: Uint8Array;
  Uint16Array: Uint16Array;
  Int32Array: Int32Array;
  Float64Array: Float64Array;
}[Kind];
export type Vector = ArrayOf<ArrayKind>;

export interface Format {
  readonly form: Form;
  readonly array: ArrayKind;
  /** What stands for NULL, if it can occur: NaN, or in an integer array one more than the largest value. */
  readonly nullAs?: number;
}

export const exactForm = (min: number, max: number): Form => ({ kind: 'exact', range: { min, max } });
export const TRUTH = exactForm(0, 1);

export function integerRange(form: Form): Range | undefined {
  if (form.kind === 'code') return { min: 0, max: Math.max(0, form.dictionary.size - 1) };
  return form.kind === 'exact' ? form.range : undefined;
}

/** Leaves room for NULL above the range. */
export function isInt32(form: Form): boolean {
  const range = integerRange(form);
  return range !== undefined && magnitude(range) < 2 ** 31 - 1;
}

export function isWide(form: Form): boolean {
  return form.kind === 'exact' && magnitude(form.range) > Number.MAX_SAFE_INTEGER;
}

/** The format of a row-wise table's cells, which hold any form. */
export function cellFormat(form: Form, nullable: boolean): Format {
  return { form, array: 'Float64Array', nullAs: nullable ? NaN : undefined };
}

/** Rows between slices use only two kinds of array, so that the loops that move them stay fast. */
export function exchangeFormat(form: Form, nullable: boolean): Format {
  if (!isInt32(form)) return cellFormat(form, nullable);
  return { form, array: 'Int32Array', nullAs: nullable ? integerRange(form)!.max + 1 : undefined };
}

export function narrowestFormat(form: Form, nullable: boolean): Format {
  const format = exchangeFormat(form, nullable);
  const range = integerRange(form);
  if (format.array !== 'Int32Array' || range!.min < 0) return format;
  const largest = format.nullAs ?? range!.max;
  return largest > 0xffff ? format : { ...format, array: largest > 0xff ? 'Uint16Array' : 'Uint8Array' };
}

export const bytesOf = (kind: ArrayKind, length: number): number => ARRAYS[kind].BYTES_PER_ELEMENT * length;
