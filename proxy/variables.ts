/** The source has never heard of the parallel variables, so their part of a statement is done here. */
import { MyriadError } from '../sql/errors.js';
import { type ParallelSettings, SETTING_NAMES } from '../sql/settings.js';
import type { Token } from '../sql/syntax/token.js';
import { parseAssignments } from '../sql/variables/assignments.js';
import { assignsSetting } from '../sql/variables/parallel-variables.js';
import { readReference, type Replacement, substitute } from '../sql/variables/references.js';
import type { Statement } from './statement.js';

const MENTIONS_SETTING = new RegExp(SETTING_NAMES.join('|'), 'i');
const CONNECTION_ID = /\bconnection_id\s*\(/i;
/** Beside the list of processes, the real id is the one that means something. */
const FROM = /\bfrom\b/i;

export function mentionsSetting(text: string): boolean {
  return MENTIONS_SETTING.test(text);
}

function edit(
  statement: Statement,
  at: (tokens: readonly Token[], at: number) => Replacement | undefined,
): string | undefined {
  const tokens = statement.tokens();
  const edited = tokens && substitute(statement.text, tokens, (i) => at(tokens, i));
  return edited === statement.text ? undefined : edited;
}

/** A SELECT with the id that its client was told in place of CONNECTION_ID(), if the two differ. */
export function withShownId(statement: Statement): string | undefined {
  const { text, keyword, connection } = statement;
  const { connectionId, shownId } = connection.login;
  if (shownId === connectionId || keyword !== 'SELECT' || !CONNECTION_ID.test(text) || FROM.test(text))
    return undefined;
  return edit(statement, (tokens, at) => {
    const isCall = ['CONNECTION_ID', '(', ')'].every((key, i) => tokens[at + i]?.key === key);
    return isCall ? { value: shownId, length: 3 } : undefined;
  });
}

/** The statement with values in place of what only we know, or undefined if it reads none of that. */
export function withOwnValues(statement: Statement): string | undefined {
  const { text, connection } = statement;
  const { variables, state } = connection;
  if (!text.includes('@@') || !(state.warnings || mentionsSetting(text))) return withShownId(statement);
  return edit(statement, (tokens, at) => {
    const reference = readReference(tokens, at);
    const value = reference && (reference.name === 'warning_count' ? state.warnings?.count : variables.read(reference));
    return reference && value !== undefined ? { value, length: reference.length } : undefined;
  });
}

export async function serveSet(statement: Statement): Promise<void> {
  const { text, connection } = statement;
  const tokens = mentionsSetting(text) ? statement.tokens() : undefined;
  const assignments = tokens ? parseAssignments(tokens) : [];
  if (!assignments.some(assignsSetting)) return void (await statement.relay(withOwnValues(statement)));

  let settings: ParallelSettings;
  try {
    settings = connection.variables.settingsAfter(assignments);
  } catch (thrown) {
    return connection.reply().error(MyriadError.from(thrown));
  }
  const theirs = assignments
    .filter((assignment) => !assignsSetting(assignment))
    .map(({ tokens, name, global }) => {
      const written = text.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
      // A bare name takes the scope of the keyword before it, which may have gone with one of ours.
      const isBare = name !== undefined && !global && tokens[0]?.value.toLowerCase() === name && written[0] !== '@';
      return isBare ? `SESSION ${written}` : written;
    });
  if (theirs.length === 0) connection.reply().ok();
  else if ((await statement.relay(`SET ${theirs.join(', ')}`)).failed) return;
  connection.variables.settings = settings;
}
