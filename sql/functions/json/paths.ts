import { decline } from '../../errors.js';
import { holdsAt } from '../../text/find-bytes.js';
import { Text } from '../../values/text.js';
import { hasOddEscape, isArray, isObject } from './documents.js';
import { Tokens } from './tokens.js';

/** Keys of objects, with their quotes, and positions in arrays. */
export type Path = readonly (Text | number)[];

/** Positions from the end are negative: `last` is -1. */
interface Positions {
  readonly from: number;
  readonly to: number;
  readonly isRange: boolean;
}

export type Step = Path[number] | Positions | '.*' | '[*]' | '**';

const POSITION = String.raw`(\d{1,9}|last(?: ?- ?\d{1,9})?)`;
/** `**` is served only at the start, and before one last key. */
const STEP = new RegExp(
  String.raw`\.([A-Za-z_]\w*)|\."([^"\\*]+)"|\[${POSITION}(?: to ${POSITION})?\]|\.\*|\[\*\]|^\*\*(?=\.\w+$)`,
  'gy',
);
export const NONE = -1;

const positionIn = (text: string): number =>
  text.startsWith('last') ? -1 - Number(text.replace(/\D/g, '')) : Number(text);

function stepIn([step, name, quoted, first, last]: RegExpExecArray): Step {
  if (name ?? quoted) return Text.of(Buffer.from(`"${name ?? quoted}"`));
  if (!first) return step as Step;
  const [from, to] = [positionIn(first), positionIn(last ?? first)];
  if (from > to && from < 0 === to < 0) decline('a range in a JSON path runs backwards');
  return last || from < 0 ? { from, to, isRange: last !== undefined } : from;
}

export function parsePath(text: string): Step[] {
  const steps = [...text.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== text) decline('this JSON path is not supported');
  return steps.map(stepIn);
}

export const isPlainStep = (step: Step): step is Path[number] => typeof step === 'number' || step instanceof Text;

export const leadsToOne = (step: Step): boolean => isPlainStep(step) || (typeof step === 'object' && !step.isRange);

/** Follows one path in one document after another. */
export class PathFinder {
  private readonly tokens = new Tokens();
  private readonly part = new Text();

  constructor(private readonly path: Path = []) {}

  /** Checks the whole document. What it finds is good until the next call. */
  find(document: Text): Text | undefined {
    const { path, tokens } = this;
    tokens.read(document);
    let token = 0;
    for (let i = 0; i < path.length && token !== NONE; i++) {
      const step = path[i]!;
      token = typeof step === 'number' ? this.element(token, step) : memberOf(tokens, token, step, this.part);
    }
    return token === NONE ? undefined : tokens.view(token, this.part);
  }

  /** A value that is no array is its own first element. */
  private element(array: number, position: number): number {
    const { tokens } = this;
    if (!isArray(tokens.view(array, this.part))) return position === 0 ? array : NONE;
    let element = tokens.inside(array);
    for (let i = 0; i < position && element < tokens.after(array); i++) element = tokens.after(element);
    return element < tokens.after(array) ? element : NONE;
  }
}

/** The token of a key's value. It uses `part` to look at tokens. */
export function memberOf(tokens: Tokens, object: number, wanted: Text, part: Text): number {
  if (!isObject(tokens.view(object, part))) return NONE;
  let found = NONE;
  for (let key = tokens.inside(object), last = tokens.after(object); key < last;) {
    const value = tokens.after(key);
    const isWanted = tokens.view(key, part).length === wanted.length && holdsAt(part, part.start, wanted);
    if ((isWanted && found !== NONE) || (tokens.hasEscapes && hasOddEscape(part)))
      decline('a JSON key is repeated or escaped');
    if (isWanted) found = value;
    key = tokens.after(value);
  }
  return found;
}
