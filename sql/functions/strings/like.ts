import { decline } from '../../errors.js';
import { type Call, type Expr, literalText } from '../../expression.js';
import { LikePattern } from '../../text/like.js';
import { INT } from '../../types.js';
import { rangeOf } from '../../values/exact.js';
import { Text } from '../../values/text.js';
import { collationOf } from '../collations.js';
import { type Context, defineOperation, isMysql, type Signature } from '../operation.js';
import { integer } from '../scaled-integers.js';
import { toTexts } from './characters.js';
import { preparing } from './preparing.js';

function patternMaker({ args: [subject, , escape] }: Pick<Signature, 'args'>): (pattern: Text) => LikePattern {
  const collation = collationOf(subject!.type);
  return (pattern) => new LikePattern(pattern, Number(escape!.value), collation);
}

/** The pattern of a call of LIKE, if that is a constant. */
export function likePatternOf(call: Call): LikePattern | undefined {
  const pattern = call.args[1]!;
  return pattern.kind === 'constant' ? patternMaker(call)(Text.of(pattern.value as Uint8Array)) : undefined;
}

const matches = defineOperation('like', {
  neverDeclines: true,
  create: (signature) => {
    const patternOf = preparing(signature.args[1]!, patternMaker(signature));
    return ({ bytes, start, end }: Text, pattern: Text) => (patternOf(pattern).matches(bytes, start, end) ? 1 : 0);
  },
  range: () => rangeOf(0, 1),
});

/** What escapes when ESCAPE is empty, or is left out under NO_BACKSLASH_ESCAPES. */
function fallbackEscape([subject, pattern]: readonly Expr[], context: Context): string {
  const { version } = context.dialect;
  if (/^[^\\\0]*$/.test(literalText(pattern!) ?? '\\')) return '\\';
  if (isMysql(context) && version >= 80400) return '\0';
  const isUnicode = collationOf(subject!.type).charset.startsWith('utf8');
  return !isMysql(context) && version < 110000 && isUnicode
    ? '\\'
    : decline("whether a backslash escapes in this LIKE depends on the source's version");
}

export function like(subject: Expr, pattern: Expr, escape: Expr | undefined, context: Context): Expr {
  const texts = toTexts([subject, pattern], context);
  const plainBackslashes = context.sqlMode.includes('NO_BACKSLASH_ESCAPES');
  const written = escape ? literalText(escape) : plainBackslashes ? '' : '\\';
  // The source rejects an empty ESCAPE in that mode.
  const character = written === '' && !(escape && plainBackslashes) ? fallbackEscape(texts, context) : written;
  if (character?.length !== 1 || character > '\x7f' || '%_'.includes(character)) {
    return decline('an ESCAPE that is not one ordinary ASCII character');
  }
  return matches(INT, ...texts, integer(character.charCodeAt(0)));
}
