import { frameCommand, integer } from '../../mysql/payload.js';
import { Command } from '../../mysql/protocol.js';
import { ReplyTracker } from '../../mysql/reply-tracker.js';
import { readPrepared } from '../source-replies.js';
import { Statement } from '../statement.js';

/** No cursor, and one iteration. */
const EXECUTE_ONCE = Buffer.of(0, 1, 0, 0, 0);

/** An execution of a statement that only we understand. What is left of it for the source is prepared each time. */
export class OwnExecution extends Statement {
  override binary = true;

  protected override async send(edited = this.text): Promise<ReplyTracker> {
    const { connection } = this;
    connection.source.write(frameCommand(Command.prepare, Buffer.from(edited, 'latin1')));
    const prepared = await readPrepared(connection);
    if (prepared.kind === 'error') {
      connection.reply().send(prepared.payload);
      return Object.assign(new ReplyTracker(Command.prepare, false), { failed: true });
    }
    const id = integer(prepared.id, 4);
    const reply = await connection.relay(
      Command.execute,
      frameCommand(Command.execute, Buffer.concat([id, EXECUTE_ONCE])),
    );
    connection.source.writeSoon(frameCommand(Command.closeStatement, id));
    return reply;
  }
}
