/** The codes by which the protocol names the types of columns and parameters. */
export const WireType = {
  oldDecimal: 0,
  tiny: 1,
  short: 2,
  long: 3,
  float: 4,
  double: 5,
  null: 6,
  timestamp: 7,
  longLong: 8,
  int24: 9,
  date: 10,
  time: 11,
  datetime: 12,
  year: 13,
  varchar: 15,
  bit: 16,
  json: 245,
  decimal: 246,
  varString: 253,
  string: 254,
} as const;

/** The bytes that the binary protocol gives each integer type. */
export const INTEGER_WIDTHS: Readonly<Record<number, number | undefined>> = {
  [WireType.tiny]: 1,
  [WireType.short]: 2,
  [WireType.year]: 2,
  [WireType.int24]: 4,
  [WireType.long]: 4,
  [WireType.longLong]: 8,
};

/** The type is followed by two bytes of flags, one of decimals and two of filler. */
export function wireTypeIn(definition: Uint8Array): number {
  return definition[definition.length - 6]!;
}
