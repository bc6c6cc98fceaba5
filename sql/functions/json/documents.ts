/** JSON is held as text, and a part of it is a stretch of its tokens, so that numbers keep their spelling. */
import { decline } from '../../errors.js';
import type { Text } from '../../values/text.js';

export type Tokens = readonly string[];
/** Keys of objects and positions in arrays. */
export type Path = readonly (string | number)[];

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s"{}[\]:,]+/g;
const STEP = /\.([A-Za-z_]\w*)|\."([^"\\*]+)"|\[(\d{1,9})\]/gy;
/** MariaDB refuses deeper documents. */
const DEEPEST = 31;

export function parsePath(text: string): Path {
  const steps = [...text.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== text) decline('a JSON path has more than keys and positions');
  return steps.map(([, name, quoted, position]) => name ?? quoted ?? Number(position));
}

export function tokensOf(text: Text): Tokens {
  const document = text.toString('utf8');
  try {
    JSON.parse(document);
  } catch {
    decline('a string is not valid JSON');
  }
  if (/\\u[dD][89a-fA-F]/.test(document)) decline('JSON has escaped surrogates');
  return document.match(TOKEN)!;
}

/** The values in an array, or the keys and values in an object by turns. */
export function childrenOf(tokens: Tokens): Tokens[] {
  const children: Tokens[] = [];
  for (let at = 1, start = 1, depth = 0; at < tokens.length - 1; at++) {
    const token = tokens[at]!;
    depth += token === '{' || token === '[' ? 1 : token === '}' || token === ']' ? -1 : 0;
    if (depth >= DEEPEST - 1) decline('JSON is nested very deeply');
    if (depth > 0 || at < start) continue;
    children.push(tokens.slice(start, at + 1));
    start = at + 2;
  }
  return children;
}

function childAt(tokens: Tokens, step: Path[number]): Tokens | undefined {
  if (typeof step === 'number') return tokens[0] === '[' ? childrenOf(tokens)[step] : step === 0 ? tokens : undefined;
  const children = tokens[0] === '{' ? childrenOf(tokens) : [];
  const keys = children.map(([token], i) => (i % 2 === 0 ? token! : ''));
  const at = keys.indexOf(`"${step}"`);
  if (at !== keys.lastIndexOf(`"${step}"`) || keys.some((key) => /\\[u/]/.test(key)))
    decline('a JSON key is repeated or escaped');
  return at < 0 ? undefined : children[at + 1];
}

export const partAt = (tokens: Tokens, path: Path): Tokens | undefined =>
  path.reduce<Tokens | undefined>((part, step) => part && childAt(part, step), tokens);

export const spellJson = (tokens: Tokens): string =>
  tokens.map((token) => (token === ',' || token === ':' ? `${token} ` : token)).join('');
