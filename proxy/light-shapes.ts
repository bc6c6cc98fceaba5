const MOST_SHAPES = 10_000;
const LONGEST_SHAPE = 4096;
/** Tables grow and indexes are dropped, so a judgement does not last. */
const LIFETIME_MS = 10_000;

/** Shapes of statement that are light whatever their literals, and so go to the source without being parsed. */
export class LightShapes {
  private readonly expiries = new Map<string, number>();

  constructor(private readonly now: () => number = Date.now) {}

  has(shape: string): boolean {
    return (this.expiries.get(shape) ?? 0) > this.now();
  }

  add(shape: string): void {
    if (shape.length > LONGEST_SHAPE) return;
    // A map keeps the order of insertion, so its first entry is the nearest to expiring.
    this.expiries.delete(shape);
    if (this.expiries.size >= MOST_SHAPES) this.expiries.delete(this.expiries.keys().next().value!);
    this.expiries.set(shape, this.now() + LIFETIME_MS);
  }
}
