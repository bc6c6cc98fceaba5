import { decline, MyriadError } from '../sql/errors.js';
import type { Token } from '../sql/syntax/token.js';
import { sortedByName, spellVariable } from '../sql/variables/parallel-variables.js';
import { parseLike, parseShowVariables, type ShowVariables } from '../sql/variables/statements.js';
import { databaseNames, tableNames } from './catalog.js';
import type { StandaloneConnection } from './connection.js';
import { DEFAULT_VARIABLES } from './variables.js';

const UNSUPPORTED = 'A standalone server does not support this form of SHOW';

export async function serveShow(connection: StandaloneConnection, tokens: readonly Token[]): Promise<void> {
  const variables = parseShowVariables(tokens);
  if (variables) return showVariables(connection, variables);
  const full = tokens[1]?.key === 'FULL';
  const [subject, ...rest] = tokens.slice(full ? 2 : 1);
  switch (subject?.key) {
    case 'DATABASES':
    case 'SCHEMAS': {
      const names = (await databaseNames(connection.endpoint.store)).filter(parseLike(rest) ?? decline(UNSUPPORTED));
      const rows = names.map((name) => [name]);
      return connection.replyWithText(['Database'], rows);
    }
    case 'TABLES':
      return showTables(connection, rest, full);
    case 'WARNINGS':
      return connection.replyWithText(['Level', 'Code', 'Message'], []);
    default:
      return decline(UNSUPPORTED);
  }
}

function showVariables(connection: StandaloneConnection, show: ShowVariables): void {
  const system = show.subject === 'STATUS' ? {} : show.global ? DEFAULT_VARIABLES : connection.system;
  const rows = Object.entries<string | number | null>(system)
    .filter(([name]) => show.matches(name))
    .map(([name, value]) => [name, spellVariable(value)]);
  connection.replyWithText(['Variable_name', 'Value'], sortedByName([...rows, ...connection.parallel.show(show)]));
}

async function showTables(connection: StandaloneConnection, tokens: readonly Token[], full: boolean): Promise<void> {
  const namesDatabase = tokens[0]?.key === 'FROM' || tokens[0]?.key === 'IN';
  const database = namesDatabase ? tokens[1]?.value : connection.database;
  if (!database) throw new MyriadError('noDatabase', 'No database selected');
  const matches = parseLike(tokens.slice(namesDatabase ? 2 : 0)) ?? decline(UNSUPPORTED);
  const names = (await tableNames(connection.endpoint.store, database)).filter(matches);
  connection.replyWithText(
    [`Tables_in_${database}`, ...(full ? ['Table_type'] : [])],
    names.map((name) => (full ? [name, 'BASE TABLE'] : [name])),
  );
}
