/** JSON_SEARCH. */
import { decline } from '../../errors.js';
import { type Expr, isNullConstant, literalText } from '../../expression.js';
import { LikePattern } from '../../text/like.js';
import { COERCIBILITY, type StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { collationOf, withCollation } from '../collations.js';
import { type Context, defineOperation, isMysql, type SqlFunction } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { derivedJson, documentOf, isForAll, stepsIn, stepsOf } from './arguments.js';
import { childrenOf, isArray, isContainer, isString, plainString, stringIn } from './documents.js';
import { unlessOpaque } from './opaque.js';
import { PathMatcher } from './wildcards.js';

const BACKSLASH = 0x5c;

/** The servers quote other keys in their own ways. */
function stepTo(key: Text): string {
  const [, name] = /^"([A-Za-z_]\w*)"$/.exec(key.toString('latin1')) ?? decline('JSON_SEARCH finds an unusual key');
  return `.${name}`;
}

/** The steps from a value to one within it. */
function routeTo(target: Text, from: Text): string {
  if (!isContainer(from)) return '';
  const children = childrenOf(from);
  const at = children.findIndex(({ end }) => end >= target.end);
  return (isArray(from) ? `[${at}]` : stepTo(children[at - 1]!)) + routeTo(target, children[at]!);
}

const search = defineOperation('jsonSearch', {
  create: ({ args: [document, wanted, path, onMysql] }) => {
    // Neither server takes a value for an array here.
    const matcher = new PathMatcher([[...stepsIn(path!), '**']], false);
    const pattern = new LikePattern(Text.of(wanted!.value as Uint8Array), BACKSLASH, collationOf(document!.type));
    const result = new Text();
    const matches = ({ bytes, start, end }: Text): boolean => pattern.matches(bytes, start, end);
    const isWanted = (part: Text): boolean => {
      if (onMysql!.value) return isString(part) && matches(stringIn(part, result)) && unlessOpaque(part) === part;
      // MariaDB searches the other scalars too.
      if (!isString(part)) return !isContainer(part) && matches(part);
      const plain = plainString(part, result);
      if (plain) return matches(plain);
      const mayMatch =
        matches(result.view(part.bytes, part.start + 1, part.end - 1)) || matches(stringIn(part, result));
      return mayMatch && decline("whether JSON_SEARCH undoes escapes depends on MariaDB's version");
    };
    return (text: Text, _pattern: Text, _path: Text, _onMysql: number, wantsAll: number) => {
      const view = (token: number): Text => matcher.tokens.view(token, new Text());
      const found = matcher.match(text).map(view).filter(isWanted);
      const routes = found.slice(0, wantsAll ? undefined : 1).map((part) => `"$${routeTo(part, view(0))}"`);
      return routes.length === 0 ? null : result.write(routes.length === 1 ? routes[0]! : `[${routes.join(', ')}]`);
    };
  },
  mayBeNull: () => true,
});

function bind([document, quantifier, wanted, escape, path, more]: readonly Expr[], context: Context): Expr {
  const isPlain =
    literalText(wanted!)?.includes('\\') === false &&
    (wanted!.type as StringType).coercibility === COERCIBILITY.literal;
  if (!isPlain || collationOf(wanted!.type).charset === 'binary' || (escape && !isNullConstant(escape)) || more)
    decline('JSON_SEARCH needs a literal without escapes, and at most one path');
  const text = documentOf(document!, context);
  const type = text.type as StringType;
  const pattern = withCollation(wanted!, type);
  // MariaDB reads the pattern's bytes in the document's character set.
  if (collationOf(type).charset !== collationOf(wanted!.type).charset && /[^ -~]/.test(literalText(wanted!)!))
    decline('JSON_SEARCH mixes character sets');
  const within = stepsOf(path, context);
  if (stepsIn(within).includes('**')) decline('JSON_SEARCH with ** in its path');
  const flags = [isMysql(context), isForAll(quantifier!)].map((flag) => integer(Number(flag)));
  return search(derivedJson(type, context), text, pattern, within, ...flags);
}

export const jsonSearch: SqlFunction = { arity: [3, Infinity], bind };
