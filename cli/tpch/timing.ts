export interface Timed<T> {
  readonly result: T;
  readonly milliseconds: number;
}

export async function timed<T>(action: () => Promise<T>): Promise<Timed<T>> {
  const startedAt = performance.now();
  const result = await action();
  return { result, milliseconds: performance.now() - startedAt };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}
