/** JSON values where SQL wants a string or a number. The servers agree only when the value is of that kind. */
import { decline } from '../../errors.js';
import type { Expr } from '../../expression.js';
import type { StringType } from '../../types.js';
import { Text } from '../../values/text.js';
import { defineOperation } from '../operation.js';

function defineScalar(name: string, read: (json: string) => string | undefined, kind: string) {
  const operation = defineOperation(name, {
    create: () => {
      const result = new Text();
      return (json: Text) =>
        result.write(read(json.toString('utf8')) ?? decline(`a JSON value is used as a ${kind} but is none`));
    },
  });
  return (json: Expr): Expr => {
    const { isJson, ...type } = json.type as StringType;
    return operation(type, json);
  };
}

export const jsonString = defineScalar(
  'jsonString',
  (json) => (json.startsWith('"') ? (JSON.parse(json) as string) : undefined),
  'string',
);
export const jsonNumber = defineScalar('jsonNumber', (json) => (/^-?\d/.test(json) ? json : undefined), 'number');
