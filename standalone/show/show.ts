import { tokenize } from '../../sql/syntax/lexer.js';
import type { Token } from '../../sql/syntax/token.js';
import { sortedByName, spellVariable } from '../../sql/variables/parallel-variables.js';
import { parseShowVariables, type ShowVariables, splitStatements } from '../../sql/variables/statements.js';
import { expectEnd, unsupported } from '../grammar.js';
import type { Statement } from '../session.js';
import { DEFAULT_VARIABLES, ROOT_ACCOUNT } from '../variables.js';
import { COLUMNS, LISTINGS, showListing } from './listings.js';
import { showCreateDatabase, showCreateTable } from './show-create.js';
import { replyWithText } from './text-result.js';

/** What drivers write in place of LIKE, with `?` for each string. */
const BY_NAMES = /^(?:(?:WHERE|OR) VARIABLE_NAME (?:= \? |IN \( \? (?:, \? )*\) ))+$/;

function parseShowNamed(tokens: readonly Token[]): ShowVariables | undefined {
  const where = tokens.findIndex(({ key }) => key === 'WHERE');
  const asked = where < 0 ? undefined : parseShowVariables(tokens.slice(0, where));
  const condition = tokens
    .slice(where)
    .map(({ kind, value }) => (kind === 'string' ? '? ' : `${value.toUpperCase()} `));
  if (!asked || !BY_NAMES.test(condition.join(''))) return undefined;
  const names = tokens.flatMap(({ kind, value }) => (kind === 'string' ? [value.toLowerCase()] : []));
  return { ...asked, matches: (name) => names.includes(name.toLowerCase()) };
}

async function showVariables(statement: Statement, asked: ShowVariables): Promise<void> {
  const { system, parallel, endpoint } = statement.session;
  const variables = asked.global ? DEFAULT_VARIABLES : system;
  const values = asked.subject === 'STATUS' ? (await endpoint.engine.status()).counters : variables;
  const rows = Object.entries<string | number | null>(values)
    .filter(([name]) => asked.matches(name))
    .map(([name, value]) => [name, spellVariable(value)]);
  return replyWithText(statement, ['Variable_name', 'Value'], sortedByName([...rows, ...parallel.show(asked)]));
}

function showWarnings(statement: Statement): Promise<void> {
  expectEnd(statement.cursor);
  const rows = statement.session.warnings.map(({ level, code, message }) => [level, String(code), message]);
  return replyWithText(statement, ['Level', 'Code', 'Message'], rows);
}

function showGrants(statement: Statement): Promise<void> {
  if (statement.cursor.accept('FOR', 'CURRENT_USER') && statement.cursor.accept('(')) statement.cursor.expect(')');
  if (statement.cursor.sees('FOR')) unsupported('SHOW GRANTS FOR an account, since it has only root');
  expectEnd(statement.cursor);
  return replyWithText(statement, [`Grants for ${ROOT_ACCOUNT}`], [['GRANT ALL PRIVILEGES ON *.* TO `root`@`%`']]);
}

export function show(statement: Statement): Promise<void> {
  const { session, cursor, sql } = statement;
  const [tokens, ...later] = splitStatements(tokenize(sql, session.context));
  if (later.length > 0) unsupported('several statements in one query');
  const variables = parseShowVariables(tokens!) ?? parseShowNamed(tokens!);
  if (variables) return showVariables(statement, variables);
  if (cursor.accept('WARNINGS')) return showWarnings(statement);
  if (cursor.accept('GRANTS')) return showGrants(statement);
  if (cursor.accept('CREATE', 'TABLE')) return showCreateTable(statement);
  if (cursor.accept('CREATE', 'DATABASE') || cursor.accept('CREATE', 'SCHEMA')) return showCreateDatabase(statement);
  const full = cursor.accept('FULL');
  const [, listing] =
    LISTINGS.find(([words]) => cursor.accept(...words.split(' '))) ?? unsupported('this form of SHOW');
  if (listing.within === 'table' && !cursor.acceptAny('FROM', 'IN')) cursor.fail();
  return showListing(statement, listing, full);
}

export function describe(statement: Statement): Promise<void> {
  return showListing(statement, COLUMNS);
}
