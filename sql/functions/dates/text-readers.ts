/** Operations that read a date or time from text or digits, and give NULL for what is none. */
import { decline } from '../../errors.js';
import { type Call, type Expr, someCall, substitute } from '../../expression.js';
import { defineOperation, type Operation } from '../operation.js';

const readers = new Set<string>();
const strictName = (name: string): string => `${name}Strictly`;

/** Each has a twin that declines instead. */
export function defineReader(name: string, operation: Operation) {
  readers.add(name);
  defineOperation(strictName(name), {
    ...operation,
    create: (signature) => {
      const read = operation.create(signature);
      return (value, option) =>
        read(value, option) ??
        decline('MariaDB may take what is no date or time for zero when it compares or keeps it');
    },
  });
  return defineOperation(name, operation);
}

const isReader = ({ name }: Call): boolean => readers.has(name);

export const hasReader = (expr: Expr): boolean => someCall(expr, isReader);

export const readingStrictly = (expr: Expr): Expr =>
  substitute(expr, (part) =>
    part.kind === 'call' && isReader(part) ? { ...part, name: strictName(part.name) } : undefined,
  );
