/** Those recent samples that no later one has reached, so the first is the highest. */
export type Peaks = readonly { readonly at: number; readonly value: number }[];

export function withSample(peaks: Peaks, value: number, now: number, keepMs: number): Peaks {
  return [...peaks.filter((peak) => peak.value > value && now - peak.at < keepMs), { at: now, value }];
}

export function highest(peaks: Peaks): number {
  return peaks[0]?.value ?? 0;
}
