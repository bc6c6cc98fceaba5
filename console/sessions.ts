import { randomBytes } from 'node:crypto';
import { isLoopback, plainAddress } from '../proxy/login/host-pattern.js';
import type { Credentials, Viewer } from './api.js';
import type { ConsoleParts } from './parts.js';
import { accountOf, rightsOf } from './privileges.js';
import { Refusal } from './refusal.js';
import { SqlBox } from './sql-box.js';
import { UserConnection } from './user-connection.js';

const IDLE_MS = 30 * 60_000;
const MOST_SESSIONS_OF_AN_ACCOUNT = 8;

/** A login. It is two open connections, so that no password need be kept, and it ends with either. */
export interface Session {
  readonly account: string;
  /** For the console's own questions, which must not wait for the user's statement or change its state. */
  readonly control: UserConnection;
  readonly box: SqlBox;
  readonly idleTimer: NodeJS.Timeout;
  readonly viewer: () => Promise<Viewer>;
  readonly close: () => void;
}

export class Sessions {
  /** Oldest first. */
  private readonly byToken = new Map<string, Session>();

  constructor(private readonly parts: ConsoleParts) {}

  async logIn(credentials: Credentials, address: string | undefined): Promise<string> {
    const opened: UserConnection[] = [];
    const token = randomBytes(32).toString('base64url');
    const close = (): void => {
      clearTimeout(this.byToken.get(token)?.idleTimer);
      this.byToken.delete(token);
      for (const connection of opened.splice(0)) connection.close();
    };
    try {
      while (opened.length < 2) opened.push(await this.connect(credentials, plainAddress(address)));
      const [control, typed] = opened as [UserConnection, UserConnection];
      const account = await accountOf(control, this.parts.answerer);
      const { endpoint } = credentials;
      const viewer = async () => ({ ...(await rightsOf(control)), account, endpoint });
      const own = [...this.byToken.values()].filter((each) => each.account === account);
      own.at(-MOST_SESSIONS_OF_AN_ACCOUNT)?.close();
      const idleTimer = setTimeout(close, IDLE_MS).unref();
      this.byToken.set(token, { account, control, box: new SqlBox(typed), idleTimer, viewer, close });
      for (const connection of opened) connection.onClose(close);
      return token;
    } catch (thrown) {
      close();
      throw new Refusal(401, (thrown as Error).message);
    }
  }

  find(authorization: string | undefined): Session {
    const session = this.byToken.get(authorization?.replace(/^Bearer /, '') ?? '');
    if (!session) throw new Refusal(401, 'The session has ended: log in again');
    session.idleTimer.refresh();
    return session;
  }

  private connect(credentials: Credentials, remoteAddress: string): Promise<UserConnection> {
    const { endpoints } = this.parts;
    const endpoint = endpoints.named(credentials.endpoint);
    if (!endpoint) throw new Error(`There is no endpoint '${credentials.endpoint}'`);
    // Plain HTTP is as safe as TLS only while it stays on this machine, as with a tunnel or a port-forward.
    return UserConnection.open(endpoints, endpoint, credentials, {
      remoteAddress,
      encrypted: isLoopback(remoteAddress),
    });
  }
}
