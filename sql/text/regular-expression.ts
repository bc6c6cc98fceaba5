import { decline } from '../errors.js';

/** JavaScript cannot interrupt a match, so one that could backtrack for longer than this is not begun. */
const MOST_STEPS = 1e9;
const TOKEN = /\[\^?(?:\[:\w+:\]|\\.|[^[\]\\])+\]|\\.|\(\?:|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const CLASSES: Record<string, string | undefined> = {
  '[:alpha:]': 'A-Za-z',
  '[:alnum:]': 'A-Za-z0-9',
  '[:digit:]': '\\p{Nd}',
  '[:space:]': '\\s',
  '\\d': '\\p{Nd}',
  '\\s': '\\s',
  '\\w': '\\w',
};
const OUTSIDE_CLASSES: Record<string, string | undefined> = {
  '.': '[^\\n]',
  $: '(?=\\n?$)',
  '\\D': '\\P{Nd}',
  '\\S': '\\S',
  '\\W': '\\W',
  '\\b': '\\b',
};

const unsupported = (): never => decline('a regular expression uses syntax that the engine does not match exactly');
const escaped = (token: string): string =>
  /^\\[!-/:-@[-`{-~]$/.test(token) ? `\\x${token.charCodeAt(1).toString(16)}` : unsupported();

function translate(token: string): string {
  if (token.startsWith('[') && token.length > 1) {
    if (/&&|--|^\[[:.=]|[{}$]/.test(token)) unsupported();
    return token.replace(/\[:\w+:\]|\\./gsu, (part) => CLASSES[part] ?? escaped(part));
  }
  return OUTSIDE_CLASSES[token] ?? (token.startsWith('\\') ? (CLASSES[token] ?? escaped(token)) : token);
}

/** The part of regular expressions that PCRE, ICU and JavaScript agree on. */
export class RegularExpression {
  private readonly pattern: RegExp;
  /** Finds characters on which they would not agree, for this pattern. */
  private readonly doubtful: RegExp;
  private readonly repeats: number;
  private readonly choices: number;

  constructor(source: string, ignoresCase: boolean) {
    const tokens = source.match(TOKEN) ?? [];
    const isRepeat = (token = ''): boolean => /^[*+{]/.test(token);
    const count = (is: (token: string) => boolean): number => tokens.filter(is).length;
    if (
      tokens.some((token, i) => (token === ')' && isRepeat(tokens[i + 1])) || (token === '(' && tokens[i + 1] === '?'))
    )
      unsupported();
    this.repeats = count(isRepeat);
    this.choices =
      2 **
      Math.min(
        count((token) => token.startsWith('?') || token === '|'),
        2 * count((token) => token.startsWith('(')) + count((token) => token.startsWith('?')) + 4,
      );
    const doubts = [
      /[.$]/.test(source) ? '\\v\\f\\r\\x85\\u2028\\u2029' : '',
      /\\[sSwWb]|\[:(al|sp)/.test(source) ? '\\x1c-\\x1f\\x7f-\\u{10ffff}' : '',
      // ICU folds these to several letters.
      ignoresCase && /ss|[^ -ÿ]|f[fil]|st/i.test(source)
        ? '\\xdf\\u0130\\u0149\\u01f0\\u0390\\u03b0\\u0587\\u1e96-\\u1e9e\\u1f50-\\u1ffc\\ufb00-\\ufb17'
        : '',
    ];
    this.doubtful = new RegExp(`[${doubts.join('')}]`, 'u');
    if (ignoresCase && source.toUpperCase().length !== source.length) unsupported();
    try {
      this.pattern = new RegExp(tokens.map(translate).join(''), ignoresCase ? 'giu' : 'gu');
    } catch {
      this.pattern = unsupported();
    }
  }

  find(text: string): string | undefined {
    this.check(text);
    return this.pattern.exec(text)?.[0];
  }

  replace(text: string, replacement: string): string {
    this.check(text);
    return text.replace(this.pattern, (found) => (found ? replacement : decline('REGEXP_REPLACE of an empty match')));
  }

  private check(text: string): void {
    let steps = this.choices;
    for (let i = 1; i <= this.repeats + 1; i++) steps *= (text.length + i) / i;
    if (steps > MOST_STEPS || this.doubtful.test(text))
      decline('a regular expression meets text that is very long or has rare characters');
    this.pattern.lastIndex = 0;
  }
}
