import type { Sample, Span } from './api.js';

const POINTS = 300;
const SECONDS_BY_SPAN: Readonly<Record<Span, number>> = { '10 minutes': 600, '2 hours': 7200, '24 hours': 86_400 };
export const SPANS = Object.keys(SECONDS_BY_SPAN) as [Span, ...Span[]];

function peaksOf(a: Sample, b: Sample): Sample {
  const names = Object.keys(a) as (keyof Sample)[];
  return Object.fromEntries(names.map((name) => [name, Math.max(a[name], b[name])])) as Record<keyof Sample, number>;
}

/** Samples over each span, in a fixed number of points. A point is its period's peak, so that no burst is lost. */
export class History {
  private readonly points = new Map(SPANS.map((span): [Span, Sample[]] => [span, []]));

  add(sample: Sample): void {
    for (const [span, points] of this.points) {
      const period = SECONDS_BY_SPAN[span] / POINTS;
      const point = { ...sample, time: sample.time - (sample.time % period) };
      points.push(points.at(-1)?.time === point.time ? peaksOf(points.pop()!, point) : point);
      if (points.length > POINTS) points.shift();
    }
  }

  over(span: Span): readonly Sample[] {
    return this.points.get(span)!;
  }
}
