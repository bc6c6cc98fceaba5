/** Reads the part of regular expressions that PCRE, ICU and JavaScript agree on. */
import { decline } from '../errors.js';

/** A `source` is in JavaScript's spelling. */
export type Pattern =
  | { readonly kind: 'character' | 'anchor'; readonly source: string }
  | { readonly kind: 'group'; readonly opening: string; readonly branches: readonly (readonly Pattern[])[] }
  | Repeat;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: Pattern;
  readonly fewest: number;
  readonly most: number;
  readonly source: string;
}

export interface Flags {
  readonly ignoresCase: boolean;
  /** `^` and `$` match at each line. */
  readonly isMultiline: boolean;
  readonly dotTakesNewline: boolean;
}

const TOKEN = /\[\^?(?:\[:\w+:\]|\\.|[^[\]\\])+\]|\\.|\(\?[:=!]|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(?:,(\d*))?\})/;
const DEEPEST = 32;

export const WORD = '\\p{L}\\p{Nd}_';
const CLASSES: Record<string, string | undefined> = {
  '[:alpha:]': '\\p{L}',
  '[:alnum:]': '\\p{L}\\p{Nd}',
  '[:digit:]': '\\p{Nd}',
  '[:space:]': '\\s',
  '\\d': '\\p{Nd}',
  '\\s': '\\s',
  '\\w': WORD,
  '\\n': '\\n',
  '\\r': '\\r',
  '\\t': '\\t',
};
const OUTSIDE_CLASSES: Record<string, string | undefined> = {
  '\\D': '\\P{Nd}',
  '\\S': '\\S',
  '\\w': `[${WORD}]`,
  '\\W': `[^${WORD}]`,
};

export const unsupported = (): never =>
  decline('a regular expression uses syntax that the engine does not match exactly');

const escaped = (token: string): string =>
  /^\\[ -/:-@[-`{-~]$/.test(token) ? `\\x${token.charCodeAt(1).toString(16)}` : unsupported();

function characterOf(token: string, { dotTakesNewline }: Flags): string {
  if (token === '.') return dotTakesNewline ? '[^]' : '[^\\n]';
  if (token.startsWith('[') && token.length > 1) {
    if (/&&|--|^\[[:.=]|[{}$]|\\w-[^\]]/.test(token)) unsupported();
    return token.replace(/\[:\w+:\]|\\./gsu, (part) => CLASSES[part] ?? escaped(part));
  }
  if (QUANTIFIER.test(token) || '[]{}'.includes(token)) unsupported();
  return OUTSIDE_CLASSES[token] ?? (token.startsWith('\\') ? (CLASSES[token] ?? escaped(token)) : token);
}

function anchorOf(token: string, { isMultiline }: Flags): string | undefined {
  // No line begins after a final newline.
  if (token === '^') return isMultiline ? '(?:^|(?<=\\n)(?!$))' : '^';
  if (token === '$') return isMultiline ? '(?=\\n|$)' : '(?=\\n?$)';
  return token === '\\b' ? token : undefined;
}

function repeated(body: Pattern, source: string): Repeat {
  const [sign, fewest, most = fewest] = QUANTIFIER.exec(source)!;
  if (body.kind === 'anchor') unsupported();
  return {
    kind: 'repeat',
    body,
    fewest: Number(fewest ?? sign === '+'),
    most: sign === '?' ? 1 : Number(most || Infinity),
    source,
  };
}

export function parsePattern(source: string, flags: Flags): Pattern {
  const tokens = (source.match(TOKEN) ?? []).toReversed();

  function parseItem(token: string, depth: number): Pattern {
    if (token.startsWith('(')) return parseGroup(token, depth + 1);
    const anchor = anchorOf(token, flags);
    return anchor ? { kind: 'anchor', source: anchor } : { kind: 'character', source: characterOf(token, flags) };
  }

  function parseGroup(opening: string, depth: number): Pattern {
    if (depth > DEEPEST) unsupported();
    const branches: Pattern[][] = [[]];
    for (let token; (token = tokens.pop()) !== (depth === 0 ? undefined : ')');) {
      if (token === undefined || token === ')') return unsupported();
      if (token === '|') branches.push([]);
      else {
        const item = parseItem(token, depth);
        branches.at(-1)!.push(QUANTIFIER.test(tokens.at(-1) ?? '') ? repeated(item, tokens.pop()!) : item);
      }
    }
    return { kind: 'group', opening, branches };
  }

  return parseGroup('(?:', 0);
}

export function sourceOf(pattern: Pattern): string {
  if (pattern.kind === 'group')
    return `${pattern.opening}${pattern.branches.map((branch) => branch.map(sourceOf).join('')).join('|')})`;
  return (pattern.kind === 'repeat' ? sourceOf(pattern.body) : '') + pattern.source;
}

/** All that is within a pattern, in the order in which it is written. */
export function partsOf(pattern: Pattern): Pattern[] {
  const children = pattern.kind === 'group' ? pattern.branches.flat() : pattern.kind === 'repeat' ? [pattern.body] : [];
  return children.flatMap((child) => [child, ...partsOf(child)]);
}

export const isLookahead = (pattern: Pattern): boolean => pattern.kind === 'group' && /[=!]/.test(pattern.opening);

export const isRepeatedGroup = (pattern: Pattern): pattern is Repeat =>
  pattern.kind === 'repeat' && pattern.body.kind === 'group' && pattern.most > 1;
