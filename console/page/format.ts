const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** With a decimal only while it is small. */
export function number(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
}

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function bytes(value: number): string {
  const unit = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${number(value / 1024 ** unit)} ${BYTE_UNITS[unit]}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${number(ms)} ms`;
  return ms < 120_000 ? `${number(ms / 1000)} s` : `${number(ms / 60_000)} min`;
}

export const clock = (time: number): string => new Date(time).toLocaleTimeString('en-GB');
