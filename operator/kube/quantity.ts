const FACTORS: Readonly<Record<string, number>> = {
  m: 1e-3,
  '': 1,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** The number that a Kubernetes quantity such as `500m` or `2Gi` stands for, to a thousandth; otherwise NaN. */
export function amountOf(quantity: unknown): number {
  const [, digits, suffix = ''] = /^([\d.]+)([A-Za-z]*)$/.exec(String(quantity)) ?? [];
  return Math.round(Number(digits) * (FACTORS[suffix] ?? NaN) * 1000) / 1000;
}
