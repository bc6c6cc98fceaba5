import type { TableName } from '../sql/schema.js';
import type { Dialect } from '../sql/session.js';
import { tokenize } from '../sql/syntax/lexer.js';
import { quoteTable } from '../sql/syntax/quoted.js';
import type { ViewDefinition } from '../store/version.js';
import { type SourceConnection } from './source.js';

const CHECK_OPTION = / WITH (?:CASCADED|LOCAL) CHECK OPTION$/;
const REPLACEMENT_CHARACTER = '\ufffd';

const asciiOf = (text: string): string => text.replace(/\P{ASCII}/gu, '');

/**
 * Reads the text that the source itself runs. information_schema has only a paraphrase, without the literals' character
 * sets and with `?` for whatever utf8mb3 lacks. Undefined if the text has bytes that UTF-8 cannot carry.
 */
export async function readView(
  connection: SourceConnection,
  dialect: Dialect,
  name: TableName,
  columns: readonly string[],
): Promise<ViewDefinition | undefined> {
  const show = `SHOW CREATE VIEW ${quoteTable(name)}`;
  const [converted] = await connection.query(show);
  const [stored] = await connection
    .query(`SET character_set_results = binary; ${show}`)
    .finally(() => connection.query('SET character_set_results = utf8mb4'));
  const text = converted!['Create View']!;
  // Converting from the maker's character set puts a question mark in place of what it cannot map.
  if (text.includes(REPLACEMENT_CHARACTER) || asciiOf(text) !== asciiOf(stored!['Create View']!)) return undefined;
  // Every name before the query is quoted, so none passes for the keyword.
  const as = tokenize(text, { sqlMode: '', dialect }).find(({ key }) => key === 'AS')!;
  const definition = text.slice(as.end).trimStart().replace(CHECK_OPTION, '');
  const algorithm = /^CREATE ALGORITHM=(MERGE|TEMPTABLE) /.exec(text)?.[1] as ViewDefinition['algorithm'];
  return { ...name, definition, collation: converted!.collation_connection!, ...(algorithm && { algorithm }), columns };
}
