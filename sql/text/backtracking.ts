/** Bounds the work of matching a regular expression. JavaScript cannot interrupt a match once it has begun. */
import { decline } from '../errors.js';
import { isLookahead, isRepeatedGroup, partsOf, type Pattern, type Repeat, unsupported } from './regular-syntax.js';

const MOST_STEPS = 1e9;
/** After this many steps from one place, MariaDB says that there is no match. */
const PCRE_MATCH_LIMIT = 1e7;
/** Each round of a group takes room on a stack. */
const LONGEST_TEXT_FOR_GROUPS = 10_000;

/** From one place, a pattern matches in at most as many ways as `choices` sequences of `repeats` stars would. */
interface Ways {
  readonly choices: number;
  readonly repeats: number;
}

/** Whether some character of the text can match both. */
type Overlap = (a: string, b: string) => boolean;

function mayBeEmpty(pattern: Pattern): boolean {
  if (pattern.kind === 'repeat') return pattern.fewest === 0 || mayBeEmpty(pattern.body);
  if (pattern.kind !== 'group') return pattern.kind === 'anchor';
  return isLookahead(pattern) || pattern.branches.some((branch) => branch.every(mayBeEmpty));
}

/** What can match the first character of a sequence and whatever is `next` after it. */
function startsOf(sequence: readonly Pattern[], next: readonly string[] = []): string[] {
  const firstSolid = sequence.findIndex((part) => !mayBeEmpty(part));
  const starts = (firstSolid < 0 ? sequence : sequence.slice(0, firstSolid + 1)).flatMap((part) => {
    if (part.kind === 'group') return part.branches.flatMap((branch) => startsOf(branch));
    return part.kind === 'repeat' ? startsOf([part.body]) : part.kind === 'character' ? part.source : [];
  });
  return firstSolid < 0 ? [...starts, ...next] : starts;
}

/** Whether one character of the text settles each choice. In `(a+)+`, an `a` could go on with either repeat. */
function isDecisive(pattern: Pattern, next: readonly string[], overlap: Overlap): boolean {
  const areApart = (a: readonly string[], b: readonly string[]): boolean =>
    a.length === 0 || b.length === 0 || !overlap(a.join('|'), b.join('|'));
  if (pattern.kind === 'repeat') {
    const { body, fewest, most } = pattern;
    const starts = startsOf([body]);
    if (mayBeEmpty(body) || (fewest !== most && !areApart(starts, next))) return false;
    return isDecisive(body, most > 1 ? [...starts, ...next] : next, overlap);
  }
  if (pattern.kind !== 'group') return true;
  if (isLookahead(pattern) || (pattern.branches.length > 1 && mayBeEmpty(pattern))) return false;
  const starts = pattern.branches.map((branch) => startsOf(branch));
  return pattern.branches.every(
    (branch, i) =>
      areApart(starts[i]!, starts.slice(0, i).flat()) &&
      branch.every((part, at) => isDecisive(part, startsOf(branch.slice(at + 1), next), overlap)),
  );
}

/** JavaScript passes over an empty match of an optional group. That shows unless it is the group's last resort. */
function prefersEmpty(group: Pattern): boolean {
  const reorders = (part: Pattern): boolean =>
    part.kind === 'group' ? part.branches.length > 1 : part.kind === 'repeat' && /.\?$/.test(part.source);
  return mayBeEmpty(group) && [group, ...partsOf(group)].some((part) => reorders(part) || isLookahead(part));
}

function waysOfRepeat({ body, fewest, most }: Repeat, overlap: Overlap): Ways {
  if (most <= 1) {
    if (prefersEmpty(body)) unsupported();
    const { choices, repeats } = waysOf(body, overlap);
    return { choices: choices + 1, repeats };
  }
  if (body.kind === 'character') return { choices: 1, repeats: Number(fewest !== most) };
  // Like a star, a decisive group reaches each place in only one way.
  return !mayBeEmpty(body) && isDecisive(body, startsOf([body]), overlap)
    ? { choices: 1, repeats: 1 }
    : decline('a regular expression repeats a group that could backtrack for long');
}

function waysOf(pattern: Pattern, overlap: Overlap): Ways {
  if (pattern.kind === 'repeat') return waysOfRepeat(pattern, overlap);
  if (pattern.kind !== 'group') return { choices: 1, repeats: 0 };
  return pattern.branches
    .map((branch) =>
      branch
        .map((part) => waysOf(part, overlap))
        .reduce((a, b) => ({ choices: a.choices * b.choices, repeats: a.repeats + b.repeats }), {
          choices: 1,
          repeats: 0,
        }),
    )
    .reduce((a, b) => ({ choices: a.choices + b.choices, repeats: Math.max(a.repeats, b.repeats) }));
}

/** The length of the longest text in which there are no more ways than `most`, or -1. */
function longestWithin(most: number, { choices, repeats }: Ways): number {
  let longest = -1;
  for (let step = 2 ** 30; step >= 1; step /= 2) {
    let ways = choices;
    for (let i = 1; i <= repeats; i++) ways *= (longest + step + i) / i;
    if (ways <= most) longest += step;
  }
  return longest;
}

/** The length of the longest text that is searched for a pattern. */
export function longestTextFor(pattern: Pattern, overlap: Overlap): number {
  const ways = waysOf(pattern, overlap);
  // Trying each place is like one more star.
  const longest = longestWithin(MOST_STEPS, { ...ways, repeats: ways.repeats + 1 });
  const parts = partsOf(pattern);
  if (!parts.some(isRepeatedGroup)) return longest;
  return Math.min(longest, longestWithin(PCRE_MATCH_LIMIT / parts.length, ways), LONGEST_TEXT_FOR_GROUPS);
}
