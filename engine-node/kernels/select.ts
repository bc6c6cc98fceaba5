/**
 * Filters over integer columns, in AssemblyScript. Addresses are offsets into one slab of the pool. Each writes the
 * numbers of the rows that pass to `selection`, which needs room for 16 more than there are, and counts them.
 */

/** For each mask of 8 rows: the positions of its set bits, and how many there are. */
const POSITIONS: usize = 0;
const COUNTS: usize = 256 * 8;
/** The powers of two in a byte, twice. V8 would build a constant vector anew at each use, so it is read from here. */
const POWERS: usize = COUNTS + 256;

export function writeTables(): void {
  for (let i = 0; i < 16; i++) store<u8>(POWERS + i, (1 as i32) << (i & 7));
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

function sumOfBytes(bytes: i64): i32 {
  return ((bytes * (((0x01010101 as i64) << 32) | 0x01010101)) >>> 56) as i32;
}

/** `passed` has a byte for each of 16 rows: its one of `POWERS`, or zero. Arm has no cheap `bitmask`. */
function appendSixteen(passed: v128, row: i32, out: usize): usize {
  const low = inline.always(sumOfBytes(i64x2.extract_lane(passed, 0)));
  const high = inline.always(sumOfBytes(i64x2.extract_lane(passed, 1)));
  return inline.always(appendEight(high, row + 8, inline.always(appendEight(low, row, out))));
}

/** How many of the rows that were appended come before `to`. */
function countBefore(to: i32, selection: usize, out: usize): i32 {
  let end = out;
  while (end > selection && load<i32>(end - 4) >= to) end -= 4;
  return ((end - selection) >> 2) as i32;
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
  const powers = v128.load(POWERS);
  let out = selection;
  for (let row = from; row < to; row += 16) {
    const passed = inline.always(sixteenWithin<T>(column + row * sizeof<T>(), leasts, widths));
    out = inline.always(appendSixteen(v128.and(passed, powers), row, out));
  }
  return countBefore(to, selection, out);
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

function fourSlots<T>(at: usize, leasts: v128, spans: v128): v128 {
  let values: v128;
  if (sizeof<T>() === 1) values = i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
  else values = sizeof<T>() === 2 ? v128.load16x4_u(at) : v128.load(at);
  return i32x4.min_u(i32x4.sub(values, leasts), spans);
}

function twoBytes(places: i64): u64 {
  return (load<u8>(places as usize) as u64) | ((load<u8>((places >>> 32) as usize) as u64) << 8);
}

function fourBytes(slots: v128, sets: v128): u64 {
  const places = i32x4.add(i32x4.shr_u(slots, 3), sets);
  return (
    inline.always(twoBytes(i64x2.extract_lane(places, 0))) |
    (inline.always(twoBytes(i64x2.extract_lane(places, 1))) << 16)
  );
}

/** The bytes of a set that hold eight slots' bits. */
function eightBytes(first: v128, second: v128, sets: v128): u64 {
  return inline.always(fourBytes(first, sets)) | (inline.always(fourBytes(second, sets)) << 32);
}

function lowBits(first: v128, second: v128, sevens: v128): v128 {
  return i16x8.narrow_i32x4_u(v128.and(first, sevens), v128.and(second, sevens));
}

/** Keeps the powers of the rows whose `bit` is set in their `byte`. */
function whereSet(byte: v128, bit: v128, powers: v128): v128 {
  return v128.and(i8x16.eq(v128.and(byte, bit), bit), powers);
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
  const leasts = i32x4.splat(least);
  const spans = i32x4.splat(span);
  const sets = i32x4.splat(bits as i32);
  const powers = v128.load(POWERS);
  const sevens = i32x4.splat(7);
  let out = selection;
  for (let row = from; row < to; row += 16) {
    const last = min(row + 15, to - 1);
    if (sorted && inline.always(lacksAll(valueAt<T>(column, row), valueAt<T>(column, last), bits, least, span)))
      continue;
    const at = column + row * sizeof<T>();
    const a = inline.always(fourSlots<T>(at, leasts, spans));
    const b = inline.always(fourSlots<T>(at + 4 * sizeof<T>(), leasts, spans));
    const c = inline.always(fourSlots<T>(at + 8 * sizeof<T>(), leasts, spans));
    const d = inline.always(fourSlots<T>(at + 12 * sizeof<T>(), leasts, spans));
    const byte = i64x2(inline.always(eightBytes(a, b, sets)), inline.always(eightBytes(c, d, sets)));
    const bit = i8x16.swizzle(powers, i8x16.narrow_i16x8_u(lowBits(a, b, sevens), lowBits(c, d, sevens)));
    out = inline.always(appendSixteen(whereSet(byte, bit, powers), row, out));
  }
  return countBefore(to, selection, out);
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
  const powers = v128.load(POWERS);
  let out = selection;
  for (let row = from; row < to; row += 16) {
    const values = v128.load(column + row);
    const index = i8x16.shr_u(values, 3);
    const byte = v128.or(i8x16.swizzle(low, index), i8x16.swizzle(high, i8x16.sub(index, i8x16.splat(16))));
    const bit = i8x16.swizzle(powers, v128.and(values, i8x16.splat(7)));
    out = inline.always(appendSixteen(whereSet(byte, bit, powers), row, out));
  }
  return countBefore(to, selection, out);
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
