/**
 * Filters over integer columns, in AssemblyScript. Addresses are offsets into one slab of the pool. Each writes the
 * numbers of the rows that pass to `selection`, which needs room for 16 more than there are, and counts them.
 */

/** For each mask of 8 rows: the positions of its set bits, and how many there are. */
const POSITIONS: usize = 0;
const COUNTS: usize = 256 * 8;

export function writeTables(): void {
  for (let mask = 0; mask < 256; mask++) {
    let count = 0;
    for (let bit = 0; bit < 8; bit++) if ((mask >> bit) & 1) store<u8>(POSITIONS + mask * 8 + count++, bit);
    store<u8>(COUNTS + mask, count * 4);
  }
}

function appendEight(mask: i32, row: i32, out: usize): usize {
  const positions = v128.load8x8_u(mask << 3, POSITIONS);
  const first = i32x4.splat(row);
  v128.store(out, i32x4.add(first, i32x4.extend_low_i16x8_u(positions)));
  v128.store(out, i32x4.add(first, i32x4.extend_high_i16x8_u(positions)), 16);
  return out + load<u8>(mask, COUNTS);
}

/** `passed` has a byte for each of 16 rows, of which those from `to` on do not count. */
function appendSixteen(passed: v128, row: i32, to: i32, out: usize): usize {
  let mask = i8x16.bitmask(passed);
  if (to - row < 16) mask &= (1 << (to - row)) - 1;
  return inline.always(appendEight(mask >> 8, row + 8, inline.always(appendEight(mask & 0xff, row, out))));
}

function valueAt<T>(column: usize, row: i32): i32 {
  return load<T>(column + row * sizeof<T>()) as i32;
}

function vectorWithin<T>(values: v128, least: v128, width: v128): v128 {
  return v128.le<T>(v128.sub<T>(values, least), width);
}

function sixteenWithin<T>(at: usize, least: v128, width: v128): v128 {
  const first = vectorWithin<T>(v128.load(at), least, width);
  if (sizeof<T>() === 1) return first;
  const second = vectorWithin<T>(v128.load(at, 16), least, width);
  if (sizeof<T>() === 2) return i8x16.narrow_i16x8_s(first, second);
  const third = vectorWithin<T>(v128.load(at, 32), least, width);
  const fourth = vectorWithin<T>(v128.load(at, 48), least, width);
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth));
}

function denseRange<T>(column: usize, from: i32, to: i32, selection: usize, least: i32, width: u32): i32 {
  const leasts = v128.splat<T>(least as T);
  const widths = v128.splat<T>(width as T);
  let out = selection;
  for (let row = from; row < to; row += 16) {
    const passed = inline.always(sixteenWithin<T>(column + row * sizeof<T>(), leasts, widths));
    out = inline.always(appendSixteen(passed, row, to, out));
  }
  return ((out - selection) >> 2) as i32;
}

function sparseRange<T>(column: usize, count: i32, selection: usize, least: i32, width: u32): i32 {
  let out = selection;
  for (let at = selection, end = selection + (count << 2); at < end; at += 4) {
    const row = load<i32>(at);
    store<i32>(out, row);
    out += i32(((valueAt<T>(column, row) - least) as u32) <= width) << 2;
  }
  return ((out - selection) >> 2) as i32;
}

/** Bit `span` of a set is clear, and stands for all values outside it. */
function appendIfKey(value: i32, row: i32, out: usize, bits: usize, least: i32, span: u32): usize {
  const slot = min<u32>(value - least, span);
  store<i32>(out, row);
  return out + (((load<u32>(bits + ((slot >> 5) << 2)) >> slot) & 1) << 2);
}

function appendKeys<T>(column: usize, row: i32, out: usize, bits: usize, least: i32, span: u32): usize {
  const at = column + row * sizeof<T>();
  let next = inline.always(appendIfKey(load<T>(at), row, out, bits, least, span));
  next = inline.always(appendIfKey(load<T>(at, sizeof<T>()), row + 1, next, bits, least, span));
  next = inline.always(appendIfKey(load<T>(at, 2 * sizeof<T>()), row + 2, next, bits, least, span));
  return inline.always(appendIfKey(load<T>(at, 3 * sizeof<T>()), row + 3, next, bits, least, span));
}

/** Whether the set surely has no key from one value to a greater one. It looks at 56 keys at most. */
function lacksAll(low: i32, high: i32, bits: usize, least: i32, span: u32): bool {
  const slot = min<u32>(low - least, span);
  const width = (high - low) as u32;
  const keys = (load<u64>(bits + (slot >> 3)) >> (slot & 7)) & (((2 as u64) << width) - 1);
  return (i32(keys === 0) & i32(width < 56) & i32(slot < span)) !== 0;
}

function denseKeys<T>(
  column: usize,
  from: i32,
  to: i32,
  selection: usize,
  bits: usize,
  least: i32,
  span: u32,
  sorted: bool,
): i32 {
  let out = selection;
  let row = from;
  for (; row + 8 <= to; row += 8) {
    if (sorted && inline.always(lacksAll(valueAt<T>(column, row), valueAt<T>(column, row + 7), bits, least, span)))
      continue;
    out = inline.always(appendKeys<T>(column, row, out, bits, least, span));
    out = inline.always(appendKeys<T>(column, row + 4, out, bits, least, span));
  }
  for (; row < to; row++) out = appendIfKey(valueAt<T>(column, row), row, out, bits, least, span);
  return ((out - selection) >> 2) as i32;
}

function sparseKeys<T>(column: usize, count: i32, selection: usize, bits: usize, least: i32, span: u32): i32 {
  let out = selection;
  for (let at = selection, end = selection + (count << 2); at < end; at += 4) {
    const row = load<i32>(at);
    out = inline.always(appendIfKey(valueAt<T>(column, row), row, out, bits, least, span));
  }
  return ((out - selection) >> 2) as i32;
}

/** For a set of bytes, whose 256 bits fit two vectors. */
export function selectBytes(column: usize, from: i32, to: i32, selection: usize, bits: usize): i32 {
  const low = v128.load(bits);
  const high = v128.load(bits, 16);
  const powers = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  let out = selection;
  for (let row = from; row < to; row += 16) {
    const values = v128.load(column + row);
    const index = i8x16.shr_u(values, 3);
    const byte = v128.or(i8x16.swizzle(low, index), i8x16.swizzle(high, i8x16.sub(index, i8x16.splat(16))));
    const bit = i8x16.swizzle(powers, v128.and(values, i8x16.splat(7)));
    out = inline.always(appendSixteen(i8x16.eq(v128.and(byte, bit), bit), row, to, out));
  }
  return ((out - selection) >> 2) as i32;
}

export function selectRange(
  size: i32,
  column: usize,
  from: i32,
  to: i32,
  selection: usize,
  least: i32,
  width: u32,
): i32 {
  if (size === 1) return denseRange<u8>(column, from, to, selection, least, width);
  if (size === 2) return denseRange<u16>(column, from, to, selection, least, width);
  return denseRange<u32>(column, from, to, selection, least, width);
}

export function refineRange(size: i32, column: usize, count: i32, selection: usize, least: i32, width: u32): i32 {
  if (size === 1) return sparseRange<u8>(column, count, selection, least, width);
  if (size === 2) return sparseRange<u16>(column, count, selection, least, width);
  return sparseRange<u32>(column, count, selection, least, width);
}

export function selectKeys(
  size: i32,
  column: usize,
  from: i32,
  to: i32,
  selection: usize,
  bits: usize,
  least: i32,
  span: u32,
  sorted: bool,
): i32 {
  if (size === 1) return denseKeys<u8>(column, from, to, selection, bits, least, span, sorted);
  if (size === 2) return denseKeys<u16>(column, from, to, selection, bits, least, span, sorted);
  return denseKeys<u32>(column, from, to, selection, bits, least, span, sorted);
}

export function refineKeys(
  size: i32,
  column: usize,
  count: i32,
  selection: usize,
  bits: usize,
  least: i32,
  span: u32,
): i32 {
  if (size === 1) return sparseKeys<u8>(column, count, selection, bits, least, span);
  if (size === 2) return sparseKeys<u16>(column, count, selection, bits, least, span);
  return sparseKeys<u32>(column, count, selection, bits, least, span);
}

export function selectAll(from: i32, to: i32, selection: usize): void {
  let rows = i32x4.add(i32x4.splat(from), i32x4(0, 1, 2, 3));
  for (let out = selection, end = selection + ((to - from) << 2); out < end; out += 16) {
    v128.store(out, rows);
    rows = i32x4.add(rows, i32x4.splat(4));
  }
}
