import { decline } from '../errors.js';
import { longestTextFor } from './backtracking.js';
import {
  type Flags,
  isLookahead,
  isRepeatedGroup,
  parsePattern,
  partsOf,
  type Pattern,
  sourceOf,
  unsupported,
  WORD,
} from './regular-syntax.js';

/** PCRE rejects a large pattern, in which it spells out each counted round of a group. */
const [LONGEST_PATTERN, MOST_REPEATS] = [4096, 100];

/** Characters that all three libraries, whatever their age, put into the same classes. */
const ORDINARY =
  '\\0-\\x1b -~\\xa0-\\xac\\xae-\\xb1\\xb4-\\xb8\\xba\\xbb\\xbf-\\u024f\\u0386\\u0388-\\u038a\\u038c\\u038e-\\u03a1' +
  '\\u03a3-\\u03ce\\u0400-\\u0481\\u048a-\\u04ff\\u05d0-\\u05ea\\u0621-\\u064a\\u1e00-\\u1eff\\u2010-\\u2027\\u20ac' +
  '\\u2122\\u3001\\u3002\\u3041-\\u3096\\u30a1-\\u30fc\\u4e00-\\u9fa5\\uac00-\\ud7a3\\u{1f300}-\\u{1faff}';
const LINE_ENDS = '[\\v\\f\\r\\x85\\u2028\\u2029]';
/** ICU folds these to several letters. */
const EXPANDING = '[\\xdf\\u0130\\u0149\\u01f0\\u0390\\u03b0\\u0587\\u1e96-\\u1e9e\\u1f50-\\u1ffc\\ufb00-\\ufb17]';
const NOT_ASCII = /[\x80-\uffff]/;
/** JavaScript's own `\b` is faster, but knows only ASCII. */
const BOUNDARY = `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`;

let ordinaryCharacters: string | undefined;

function allOrdinary(): string {
  return (ordinaryCharacters ??= Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code))
    .join('')
    .replace(new RegExp(`[^${ORDINARY}]+`, 'gu'), ''));
}

export interface RegularOptions extends Flags {
  /** Each character stands for a byte of a binary string. */
  readonly isBinary: boolean;
}

/** A letter of MySQL's match types or of `(?i)` sets a flag, and `c` undoes `i`. */
export function withFlags(options: RegularOptions, letters: string): RegularOptions {
  const caseLetter = letters.match(/[ci]/g)?.at(-1);
  return {
    ...options,
    ignoresCase: caseLetter ? caseLetter === 'i' : options.ignoresCase,
    isMultiline: options.isMultiline || letters.includes('m'),
    dotTakesNewline: options.dotTakesNewline || /[ns]/.test(letters),
  };
}

/** Finds characters on which the libraries would not agree, for this pattern. */
function doubtsOf(source: string, tree: Pattern, { ignoresCase, isMultiline, isBinary }: RegularOptions): RegExp {
  const needsOrdinary = /\\[sSwWb]|\[:(al|sp)/.test(source) || partsOf(tree).some(isRepeatedGroup);
  const doubts = [
    (isMultiline || /[.$]/.test(source)) && LINE_ENDS,
    needsOrdinary && `[^${ORDINARY}]`,
    ignoresCase && /ss|[^ -ÿ]|f[fil]|st/i.test(source) && EXPANDING,
    isBinary && (needsOrdinary || ignoresCase) && '[\\x80-\\xff]',
  ];
  return new RegExp(doubts.filter(Boolean).join('|') || '[]', 'u');
}

/** JavaScript forgets what a group took in an earlier round of a repeat. */
function keptGroupsOf(tree: Pattern): boolean[] {
  const parts = partsOf(tree);
  const forgotten = new Set(parts.flatMap((part) => (isRepeatedGroup(part) ? partsOf(part.body) : [])));
  const captures = parts.filter((part) => part.kind === 'group' && part.opening === '(');
  return [true, ...captures.map((group) => !forgotten.has(group) && !parts.some(isLookahead))];
}

function compiled(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    return unsupported();
  }
}

/** Matches as PCRE and ICU both would, or declines. */
export class RegularExpression {
  /** By their numbers, whether the text of each group is what the servers would give. */
  readonly keptGroups: readonly boolean[];

  private readonly pattern: RegExp;
  /** For text that is not ASCII, if that needs another. */
  private readonly widePattern: RegExp | undefined;
  private readonly doubtful: RegExp;
  private readonly longestText: number;

  constructor(written: string, given: RegularOptions) {
    const [leading = '', letters = ''] = /^\(\?([ims]+|-i)\)/.exec(written) ?? [];
    const [source, options] = [written.slice(leading.length), withFlags(given, letters.replace('-i', 'c'))];
    if (source.length > LONGEST_PATTERN || (options.ignoresCase && source.toUpperCase().length !== source.length))
      unsupported();
    const tree = parsePattern(source, options);
    const parts = partsOf(tree);
    if (parts.some((part) => isRepeatedGroup(part) && (part.most < Infinity ? part.most : part.fewest) > MOST_REPEATS))
      unsupported();
    const [translated, flags] = [sourceOf(tree), options.ignoresCase ? 'iu' : 'u'];
    this.pattern = compiled(translated, `g${flags}`);
    this.widePattern = translated.includes('\\b')
      ? compiled(translated.replaceAll('\\b', BOUNDARY), `g${flags}`)
      : undefined;
    this.doubtful = doubtsOf(source, tree, options);
    this.longestText = longestTextFor(tree, (a, b) => compiled(`(?=${a})(?:${b})`, flags).test(allOrdinary()));
    this.keptGroups = keptGroupsOf(tree);
  }

  /** Begins at the index `from`, though anchors see what is before it. */
  find(text: string, from = 0, occurrence = 1): RegExpExecArray | null {
    const pattern = this.patternFor(text, from);
    let found = pattern.exec(text);
    for (let count = 1; found && count < occurrence; count++) found = nextAfter(found, pattern);
    return found;
  }

  /** The occurrence 0 stands for all. */
  replace(text: string, replacement: (found: RegExpExecArray) => string, from: number, occurrence: number): string {
    const pattern = this.patternFor(text, from);
    let [result, end] = ['', 0];
    for (let found = pattern.exec(text), count = 1; found; found = nextAfter(found, pattern), count++) {
      if (occurrence !== 0 && count !== occurrence) continue;
      result += text.slice(end, found.index) + replacement(found);
      end = pattern.lastIndex;
    }
    return result + text.slice(end);
  }

  private patternFor(text: string, from: number): RegExp {
    if (text.length > this.longestText || this.doubtful.test(text))
      decline('a regular expression meets text that is very long or has rare characters');
    const pattern = this.widePattern && NOT_ASCII.test(text) ? this.widePattern : this.pattern;
    pattern.lastIndex = from;
    return pattern;
  }
}

/** The servers go on in different ways from an empty match. */
const nextAfter = (found: RegExpExecArray, pattern: RegExp): RegExpExecArray | null =>
  found[0] ? pattern.exec(found.input) : decline('a regular expression goes on after an empty match');
