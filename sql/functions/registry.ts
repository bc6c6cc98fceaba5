/** The allow-list: a function that is not here stays on the source. Importing this also registers every operation. */
import { decline, MyriadError } from '../errors.js';
import type { Expr } from '../expression.js';
import { arithmeticFunctions } from './arithmetic.js';
import { bitFunctions } from './bits.js';
import { collationFunctions } from './collations.js';
import { comparisonFunctions } from './comparisons.js';
import { conditionalFunctions } from './conditionals.js';
import { dateArithmeticFunctions } from './dates/arithmetic.js';
import { clockFunctions } from './dates/clock.js';
import { dateCountFunctions } from './dates/counts.js';
import { formatFunctions } from './dates/format.js';
import { partFunctions } from './dates/parts.js';
import { parsingFunctions } from './dates/str-to-date.js';
import { containmentFunctions } from './json/containment.js';
import { jsonFunctions } from './json/extraction.js';
import { withDeclaredDigits } from './declared-digits.js';
import { logicFunctions } from './logic.js';
import { mathematicalFunctions } from './mathematics.js';
import type { Context } from './operation.js';
import { withRoom } from './results.js';
import { roundingFunctions } from './rounding.js';
import { buildingFunctions } from './strings/building.js';
import { concatenationFunctions } from './strings/concatenation.js';
import { encodingFunctions } from './strings/encodings.js';
import { hashFunctions } from './strings/hashes.js';
import { letterCaseFunctions } from './strings/letter-case.js';
import { numeralFunctions } from './strings/numerals.js';
import { regexpFunctions } from './strings/regexp.js';
import { searchFunctions } from './strings/search.js';
import { sliceFunctions } from './strings/slices.js';
import './casts.js';
import './dates/intervals.js';
import './index-checks.js';
import './json/building.js';
import './json/keys.js';
import './json/returning.js';
import './strings/like.js';
import './subqueries.js';

/** By the headings of the compatibility page. */
export const FUNCTION_GROUPS = {
  Arithmetic: arithmeticFunctions,
  Bits: bitFunctions,
  Comparison: comparisonFunctions,
  Logic: logicFunctions,
  Conditionals: conditionalFunctions,
  Rounding: roundingFunctions,
  Mathematics: mathematicalFunctions,
  'Parts of strings': sliceFunctions,
  'Building strings': { ...concatenationFunctions, ...buildingFunctions },
  'Letter case': letterCaseFunctions,
  'Searching strings': searchFunctions,
  'Regular expressions': regexpFunctions,
  'Encodings and hashes': { ...encodingFunctions, ...hashFunctions, ...numeralFunctions, ...collationFunctions },
  'Parts of dates': partFunctions,
  'Date arithmetic': { ...dateArithmeticFunctions, ...dateCountFunctions },
  'The clock and time zones': clockFunctions,
  'Formatting dates': formatFunctions,
  'Parsing dates': parsingFunctions,
  JSON: { ...jsonFunctions, ...containmentFunctions },
};

const functions = new Map(Object.values(FUNCTION_GROUPS).flatMap((group) => Object.entries(group)));

export function callFunction(name: string, args: readonly Expr[], context: Context): Expr {
  const definition = functions.get(name) ?? decline(`${name.toUpperCase()} is not supported`);
  const [fewest, most] = definition.arity;
  if (args.length < fewest || args.length > most) {
    throw new MyriadError('argumentCount', `Incorrect parameter count in the call to native function '${name}'`);
  }
  const result = definition.bind(name in conditionalFunctions ? args : args.map(withRoom), context);
  return withDeclaredDigits(name, result, context);
}
