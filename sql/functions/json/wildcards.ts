/** Paths that can lead to several values, or count from the end. */
import { decline } from '../../errors.js';
import { Text } from '../../values/text.js';
import { isArray, isObject } from './documents.js';
import { memberOf, NONE, type Step } from './paths.js';
import { Tokens } from './tokens.js';

/** Follows such paths in one document after another. */
export class PathMatcher {
  readonly tokens = new Tokens();
  private readonly part = new Text();

  constructor(
    private readonly paths: readonly (readonly Step[])[],
    private readonly isMysql: boolean,
  ) {}

  /** The tokens found. MySQL gives them path by path, and MariaDB as they come in the document. */
  match(document: Text): number[] {
    this.tokens.read(document);
    const found = this.paths.flatMap((path) =>
      path.reduce((tokens, step) => tokens.flatMap((token) => this.follow(token, step)), [0]),
    );
    if (this.isMysql) return found;
    if (new Set(found).size < found.length) decline("whether a JSON value is found twice depends on MariaDB's version");
    return found.sort((a, b) => a - b);
  }

  /** An array's elements, or an object's values. */
  valuesIn(container: number): number[] {
    const { tokens } = this;
    const hasKeys = isObject(tokens.view(container, this.part));
    const values = [];
    for (let at = tokens.inside(container); at < tokens.after(container); at = tokens.after(at)) {
      if (hasKeys) at = tokens.after(at);
      values.push(at);
    }
    return values;
  }

  private follow(token: number, step: Step): number[] {
    const { tokens, part } = this;
    if (step instanceof Text) return [memberOf(tokens, token, step, part)].filter((found) => found !== NONE);
    if (step === '**') return [token, ...this.valuesIn(token).flatMap((value) => this.follow(value, step))];
    if (step === '.*') return isObject(tokens.view(token, part)) ? this.valuesIn(token) : [];
    const isWrapped = !isArray(tokens.view(token, part));
    if (step === '[*]') return isWrapped ? [] : this.valuesIn(token);
    const elements = isWrapped ? [token] : this.valuesIn(token);
    const [from, to] = typeof step === 'number' ? [step, step] : [step.from, step.to];
    if (isWrapped && !this.isMysql) decline('a JSON path takes a value for an array');
    const place = (position: number): number => (position < 0 ? elements.length + position : position);
    return elements.filter((_, i) => i >= place(from) && i <= place(to));
  }
}
