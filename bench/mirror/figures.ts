/** A wait for the mirror that never ends in a fallback. */
export const PATIENT_MS = 600_000;

export const report = (what: string, value: string): void => console.log(`${what.padEnd(58)}${value}`);

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]!;

export const perSecond = (count: number, seconds: number): string =>
  `${Math.round(count / seconds).toLocaleString('en')}/s`;
