import type { Message } from '../mysql/packet-socket.js';
import { frameCommand } from '../mysql/payload.js';
import { Command } from '../mysql/protocol.js';
import type { ReplyTracker } from '../mysql/reply-tracker.js';
import { tokenize } from '../sql/syntax/lexer.js';
import type { Token } from '../sql/syntax/token.js';
import { firstKeyword, splitStatements } from '../sql/variables/statements.js';
import type { ProxyConnection } from './connection.js';

/** Reading more would hold up the other connections. */
export const MOST_EXAMINED_BYTES = 1024 * 1024;

/** The text of a COM_QUERY, which may turn out to be several statements. */
export class Statement {
  /** One character for each byte: keywords read correctly, and an edited copy keeps the client's encoding. */
  readonly text: string;
  readonly keyword: string;

  constructor(
    readonly connection: ProxyConnection,
    readonly message: Message,
  ) {
    this.text = message.payload.toString('latin1', 1, 1 + MOST_EXAMINED_BYTES);
    this.keyword = firstKeyword(this.text, connection.state.syntax).key;
  }

  get bytes(): Buffer {
    return this.message.payload.subarray(1);
  }

  /** False if `text` is only the beginning. */
  get isWhole(): boolean {
    return this.text.length === this.message.payload.length - 1;
  }

  /** Undefined unless it is exactly one statement. */
  tokens(): Token[] | undefined {
    const statements = this.isWhole ? this.split() : [];
    return statements.length === 1 ? statements[0] : undefined;
  }

  /** Runs it on the source, or else an edited copy of `text`, and notes what that did to the connection. */
  async relay(edited?: string): Promise<ReplyTracker> {
    const { connection, text } = this;
    const packets =
      edited === undefined ? this.message.packets : frameCommand(Command.query, Buffer.from(edited, 'latin1'));
    const reply = await connection.relay(Command.query, packets);
    const keywords = reply.severalResults ? this.split().map(([first]) => first!.key) : [this.keyword];
    for (const keyword of keywords) connection.state.afterStatement(keyword, text, !reply.failed);
    if (reply.severalResults) connection.state.sessionIsStale = true;
    return reply;
  }

  private split(): Token[][] {
    return splitStatements(tokenize(this.text, this.connection.state.syntax));
  }
}
