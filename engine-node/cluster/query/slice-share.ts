import type { OpenSource } from '../../leader/open-source.js';
import type { Ask, Claim } from './protocol.js';
import type { SharedSource } from './shared-source.js';

/** A node begins with about a million rows that it must fetch, so that it is soon of use, and then doubles that. */
const FIRST_COLD_SPLITS = 16;
const MOST_COLD_SPLITS = 128;
/** Fetching a split takes about this many times as long as reading it. */
const FETCH_COST = 8;

export interface ShareWork {
  readonly home: number;
  readonly degree: number;
  claim(ask: Ask): Promise<Claim>;
  /** Starts the tasks before it returns. `splits` is called after them, and says how many they had. */
  run(source: OpenSource, splits: () => number): Promise<void>;
  /** Takes the next split from the running tasks, as they take them from each other. */
  takeSplit(): number;
}

type State =
  | { readonly kind: 'idle' }
  | { readonly kind: 'fetching'; splits: readonly number[]; readonly warm: Uint8Array; readonly isPinned: boolean }
  | { readonly kind: 'running'; readonly splits: readonly number[]; givenBack: number };

/** One node's work on a shared slice. A claim is large, so that its tasks keep few partial results, and can shrink. */
export class SliceShare {
  private state: State = { kind: 'idle' };

  constructor(
    private readonly source: SharedSource,
    private readonly work: ShareWork,
  ) {}

  async run(): Promise<void> {
    const { source, work } = this;
    for (let mostCold = FIRST_COLD_SPLITS; ;) {
      const warm = source.warm();
      const { splits, isPinned } = await work.claim({ warm, home: work.home, mostCold });
      if (splits.length === 0) return;
      if (splits.some((split) => !warm[split])) mostCold = Math.min(2 * mostCold, MOST_COLD_SPLITS);
      const fetching = (this.state = { kind: 'fetching', splits, warm, isPinned });
      const open = await source.fetch(splits);
      const running = (this.state = { kind: 'running', splits: fetching.splits, givenBack: 0 });
      if (running.splits.length > 0)
        await work.run(open(running.splits), () => running.splits.length - running.givenBack);
      this.state = { kind: 'idle' };
    }
  }

  /** See `HelperCalls.giveBack`. */
  giveBack(thief: Ask): number[] | undefined {
    const { state } = this;
    if (state.kind === 'idle') return undefined;
    if (state.kind === 'fetching') {
      // Only to a node that need not fetch them too, or two nodes could pass them back and forth for ever.
      const goes = (split: number, i: number): boolean =>
        thief.warm[split]! > state.warm[split]! && (i > 0 || !state.isPinned);
      const given = state.splits.filter(goes);
      state.splits = state.splits.filter((split, i) => !goes(split, i));
      return given;
    }
    if (state.splits.length - state.givenBack <= this.work.degree) return undefined;
    const given: number[] = [];
    // Until the thief has as much to do as we have left.
    for (let cost = 0, cold = 0, left = Infinity; cost < left && cold < thief.mostCold;) {
      const position = this.work.takeSplit();
      const split = state.splits[position];
      if (split === undefined) break;
      given.push(split);
      left = state.splits.length - position - 1;
      cost += thief.warm[split] ? 1 : FETCH_COST;
      cold += 1 - thief.warm[split]!;
    }
    state.givenBack += given.length;
    return given.length > 0 ? given : undefined;
  }
}
