import type { Expression } from '../../sql/syntax/tree.js';

const not = (negated: boolean): string => (negated ? 'NOT ' : '');
const list = (items: readonly Expression[]): string => items.map(printExpression).join(', ');

function printOperation(node: Expression): string {
  const print = printExpression;
  switch (node.kind) {
    case 'unary':
      return `${node.operator} ${print(node.operand)}`;
    case 'binary':
      return `${print(node.left)} ${node.operator} ${print(node.right)}`;
    case 'logical':
      return node.operands.map(print).join(` ${node.operator} `);
    case 'is':
      return `${print(node.operand)} IS ${not(node.negated)}${node.value}`;
    case 'like': {
      const escape = node.escape ? ` ESCAPE ${print(node.escape)}` : '';
      return `${print(node.operand)} ${not(node.negated)}LIKE ${print(node.pattern)}${escape}`;
    }
    case 'between':
      return `${print(node.operand)} ${not(node.negated)}BETWEEN ${print(node.low)} AND ${print(node.high)}`;
    case 'inList':
      return `${print(node.operand)} ${not(node.negated)}IN (${list(node.list)})`;
    case 'collate':
      return `${print(node.operand)} COLLATE ${node.collation}`;
    case 'dateArithmetic':
      return `${print(node.date)} ${node.operator} INTERVAL ${print(node.amount)} ${node.unit}`;
    case 'extract':
      return `EXTRACT(${node.unit} FROM ${print(node.operand)})`;
    case 'cast':
      return `CAST(${print(node.operand)} AS ${node.target.kind === 'char' ? node.target.charset : node.target.kind})`;
    default:
      throw new Error(`cannot print a ${node.kind}`);
  }
}

/** SQL with every operation in parentheses, so that it shows how the parser grouped them. */
export function printExpression(node: Expression): string {
  if (node.kind === 'column') return node.name;
  if (node.kind === 'number') return node.text;
  if (node.kind === 'string') return `'${node.value}'`;
  if (node.kind === 'call') return `${node.name}(${list(node.args)})`;
  return `(${printOperation(node)})`;
}
