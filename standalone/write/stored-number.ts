const NUMBER = /^(?:\+|(-))?(?=\.?\d)(\d{0,200})(?:\.(\d{0,200}))?(?:e([-+]?\d{1,3}))?$/i;

/** Spells an integer that holds `scale` digits after the point. */
export function spellScaled(value: bigint, scale: number): string {
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, '0');
  return `${value < 0n ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/** With `scale` digits after the point, a half rounded away from zero. Undefined unless the text is a number. */
export function roundedNumber(text: string, scale: number): string | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, minus, whole, fraction = '', exponent = '0'] = match;
  const shift = BigInt(scale + Number(exponent) - fraction.length);
  const digits = BigInt(whole + fraction);
  const size = shift >= 0n ? digits * 10n ** shift : (digits + 10n ** -shift / 2n) / 10n ** -shift;
  return spellScaled(minus ? -size : size, scale);
}
