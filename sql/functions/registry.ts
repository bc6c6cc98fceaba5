/** The allow-list: a function that is not here stays on the source. Importing this also registers every operation. */
import { decline, MyriadError } from '../errors.js';
import type { Expr } from '../expression.js';
import { arithmeticFunctions } from './arithmetic.js';
import { comparisonFunctions } from './comparisons.js';
import { conditionalFunctions } from './conditionals.js';
import { dateFunctions } from './dates.js';
import { logicFunctions } from './logic.js';
import type { Context } from './operation.js';
import { roundingFunctions } from './rounding.js';
import { stringFunctions } from './strings.js';
import './subqueries.js';

const functions = new Map(
  Object.entries({
    ...arithmeticFunctions,
    ...comparisonFunctions,
    ...conditionalFunctions,
    ...dateFunctions,
    ...logicFunctions,
    ...roundingFunctions,
    ...stringFunctions,
  }),
);

export function callFunction(name: string, args: readonly Expr[], context: Context): Expr {
  const definition = functions.get(name) ?? decline(`${name.toUpperCase()} is not supported`);
  const [fewest, most] = definition.arity;
  if (args.length < fewest || args.length > most) {
    throw new MyriadError('argumentCount', `Incorrect parameter count in the call to native function '${name}'`);
  }
  return definition.bind(args, context);
}
