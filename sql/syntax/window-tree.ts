import type { Expression, Ordering, TimeUnit } from './tree.js';

export interface Window {
  /** The named window that this one is, or adds to. */
  readonly base: string | null;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly Ordering[];
  readonly frame: Frame | null;
}

export interface NamedWindow {
  readonly name: string;
  readonly window: Window;
}

export interface Frame {
  readonly unit: 'rows' | 'range';
  readonly start: FrameBound;
  readonly end: FrameBound;
}

export type FrameBound =
  | { readonly kind: 'current' }
  /** No distance is UNBOUNDED. */
  | {
      readonly kind: 'preceding' | 'following';
      readonly distance: { readonly amount: Expression; readonly unit?: TimeUnit } | null;
    };
