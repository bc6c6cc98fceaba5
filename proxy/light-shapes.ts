import { ShapeMap } from './shape-map.js';

/** Tables grow and indexes are dropped, so a judgement does not last. */
const CERTAIN_MS = 10_000;
const GUESS_MS = 1000;
/** How many statements of a shape in a row must have been left to the source before the next are guessed to be. */
const STREAK = 32;

/** A guessed statement that takes the source longer than this may have been heavy. */
export const LONGEST_GUESSED_MS = 20;

export interface Judgement<Verdict> {
  readonly verdict: Verdict;
  /** It holds whatever the literals. */
  readonly certain: boolean;
}

/**
 * Shapes of statement that go to the source without being parsed: those that are light whatever their literals, and
 * busy ones that have been so far, since planning a short range scan takes longer than running it.
 */
export class LightShapes<Verdict> {
  private readonly entries = new ShapeMap<Judgement<Verdict> & { expiry: number; streak: number }>();

  constructor(private readonly now: () => number = Date.now) {}

  recall(shape: string, mayGuess: boolean): Judgement<Verdict> | undefined {
    const entry = this.entries.get(shape);
    const applies = entry && entry.expiry > this.now() && (entry.certain || (mayGuess && entry.streak >= STREAK));
    return applies ? entry : undefined;
  }

  note(shape: string, judgement: Judgement<Verdict>): void {
    const streak = (this.entries.get(shape)?.streak ?? 0) + 1;
    this.entries.set(shape, { ...judgement, streak, expiry: this.now() + (judgement.certain ? CERTAIN_MS : GUESS_MS) });
  }

  forget(shape: string): void {
    this.entries.delete(shape);
  }
}
