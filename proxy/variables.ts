/** The source has never heard of the parallel variables, so their part of a statement is done here. */
import { MyriadError } from '../sql/errors.js';
import { type ParallelSettings, SETTING_NAMES } from '../sql/settings.js';
import { parseAssignments } from '../sql/variables/assignments.js';
import { assignsSetting, sortedByName } from '../sql/variables/parallel-variables.js';
import { readReference, substitute } from '../sql/variables/references.js';
import { parseShowVariables } from '../sql/variables/statements.js';
import { readTable } from './source-replies.js';
import type { Statement } from './statement.js';

const MENTIONS_SETTING = new RegExp(SETTING_NAMES.join('|'), 'i');

/** The statement with values in place of `@@name`, or undefined if it reads none of ours. */
export function withSettingValues(statement: Statement): string | undefined {
  const { text, connection } = statement;
  const tokens = text.includes('@@') && MENTIONS_SETTING.test(text) ? statement.tokens() : undefined;
  if (!tokens) return undefined;
  const edited = substitute(text, tokens, (at) => {
    const reference = readReference(tokens, at);
    const value = reference && connection.variables.read(reference);
    return reference && value !== undefined ? { value, length: reference.length } : undefined;
  });
  return edited === text ? undefined : edited;
}

export async function serveSet(statement: Statement): Promise<void> {
  const { text, connection } = statement;
  const tokens = MENTIONS_SETTING.test(text) ? statement.tokens() : undefined;
  const assignments = tokens ? parseAssignments(tokens) : [];
  if (!assignments.some(assignsSetting)) return void (await statement.relay(withSettingValues(statement)));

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

/** Adds our rows to the source's. */
export async function serveShow(statement: Statement): Promise<void> {
  const { connection, message } = statement;
  const show = parseShowVariables(statement.tokens() ?? []);
  const ours = show ? connection.variables.show(show) : [];
  if (ours.length === 0) return void (await statement.relay());
  connection.source.write(message.packets);
  const theirs = await readTable(connection);
  const reply = connection.reply();
  if (theirs.kind === 'error') reply.send(theirs.payload);
  else reply.table(theirs.definitions, sortedByName([...theirs.rows, ...ours]));
}
