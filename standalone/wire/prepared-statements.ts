import type { ResultColumn } from '../../engine-node/client.js';
import { readParameters, typesSent } from '../../mysql/parameters.js';
import { BINARY_ROWS } from '../../mysql/row-format.js';
import { MyriadError } from '../../sql/errors.js';
import { findCharset } from '../../sql/text/charset.js';
import { readExplainPrefix } from '../../sql/variables/explain.js';
import { bindParameters, findPlaceholders, type Parameter } from '../../sql/variables/placeholders.js';
import { firstKeyword, opensSelect } from '../../sql/variables/statements.js';
import { execute } from '../execute.js';
import { unsupported } from '../grammar.js';
import { resultColumnsOf } from '../select.js';
import type { StandaloneSession } from '../session.js';
import { textColumn } from '../show/text-result.js';
import { MOST_STATEMENT_BYTES } from '../variables.js';
import { decodeStatement, decodeText } from './decode.js';
import type { Reply } from './reply.js';

interface Prepared {
  readonly sql: string;
  readonly database: string | null;
  readonly parameterCount: number;
  /** The client need send them only once. */
  types: Buffer;
  /** By parameter, the parts of a value that is sent ahead. */
  readonly longData: Map<number, Buffer[]>;
  longBytes: number;
}

const [MOST_STATEMENTS, MOST_PARAMETERS] = [16_382, 65_535];
/** The command, the statement's id and the parameter's number come before long data. */
const LONG_DATA_START = 7;

/** One connection's. Each execution runs as text, with literals in place of the parameters. */
export class PreparedStatements {
  private readonly statements = new Map<number, Prepared>();
  private lastId = 0;

  constructor(private readonly session: StandaloneSession) {}

  async prepare(payload: Buffer, reply: Reply): Promise<void> {
    const { session } = this;
    const sql = decodeStatement(session, payload.subarray(1));
    const parameterCount = findPlaceholders(sql, session.context).length;
    if (this.statements.size >= MOST_STATEMENTS) unsupported(`more than ${MOST_STATEMENTS} prepared statements`);
    if (parameterCount > MOST_PARAMETERS) unsupported(`more than ${MOST_PARAMETERS} parameters`);
    const columns = await this.describe(sql);
    const { database } = session;
    this.statements.set(++this.lastId, {
      sql,
      database,
      parameterCount,
      types: Buffer.alloc(0),
      longData: new Map(),
      longBytes: 0,
    });
    const parameters = Array.from({ length: parameterCount }, () => textColumn('?'));
    reply.writer.prepared(this.lastId, reply.definitionsOf(parameters), reply.definitionsOf(columns));
  }

  async execute(payload: Buffer, reply: Reply): Promise<void> {
    const { session } = this;
    const prepared = this.named(payload);
    const { sql, longBytes } = prepared;
    const longData = new Map([...prepared.longData].map(([position, parts]) => [position, Buffer.concat(parts)]));
    this.reset(payload);
    if (longBytes > MOST_STATEMENT_BYTES) unsupported('parameters longer than max_allowed_packet');
    prepared.types = Buffer.from(typesSent(payload, prepared.parameterCount) ?? prepared.types);
    const charset = findCharset(session.system.character_set_client)!;
    const parameters = readParameters(payload, prepared.types, longData).map((each): Parameter =>
      each.kind === 'string' && charset.decode(each.bytes) === undefined ? { ...each, kind: 'bytes' } : each,
    );
    reply.rowFormat = BINARY_ROWS;
    // Its names mean what they meant when it was prepared.
    const { database } = session;
    if (database === prepared.database) return execute(session, this.bind(sql, parameters), reply);
    session.database = prepared.database;
    await execute(session, this.bind(sql, parameters), reply).finally(() => (session.database = database));
  }

  /** It has no reply, so a mistake shows only at the execution. */
  addLongData(payload: Buffer): void {
    const prepared = payload.length < LONG_DATA_START ? undefined : this.statements.get(payload.readUInt32LE(1));
    if (!prepared || (prepared.longBytes += payload.length) > MOST_STATEMENT_BYTES) return;
    const position = payload.readUInt16LE(5);
    if (!prepared.longData.has(position)) prepared.longData.set(position, []);
    prepared.longData.get(position)!.push(payload.subarray(LONG_DATA_START));
  }

  reset(payload: Buffer): void {
    const prepared = this.named(payload);
    prepared.longData.clear();
    prepared.longBytes = 0;
  }

  close(payload: Buffer): void {
    if (payload.length > 4) this.statements.delete(payload.readUInt32LE(1));
  }

  private named(payload: Buffer): Prepared {
    const prepared = payload.length > 4 ? this.statements.get(payload.readUInt32LE(1)) : undefined;
    if (!prepared) throw new MyriadError('unknownStatement', 'Unknown prepared statement handler');
    return prepared;
  }

  private bind(sql: string, parameters: readonly Parameter[]): string {
    const { context } = this.session;
    return bindParameters(sql, findPlaceholders(sql, context), parameters, context, (bytes) =>
      decodeText(this.session, bytes),
    );
  }

  /** Some drivers size their buffers by this. The types that count come with each execution. */
  private async describe(sql: string): Promise<readonly ResultColumn[]> {
    const { context } = this.session;
    if (!opensSelect(firstKeyword(sql, context).key) && !readExplainPrefix(sql, context)) return [];
    const standIns = findPlaceholders(sql, context).map(({ role }): Parameter =>
      role === 'count' ? { kind: 'integer', text: '0', unsigned: false } : { kind: 'null' },
    );
    return resultColumnsOf(this.session, this.bind(sql, standIns)).catch((thrown: unknown) => {
      // The engine may take with real values what it declines with NULL.
      if (MyriadError.from(thrown).fault === 'declined') return [];
      throw thrown;
    });
  }
}
