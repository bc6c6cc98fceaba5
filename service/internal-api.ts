/** What the roles of a cluster ask of each other over their HTTP ports. Every request carries the cluster secret. */
import { type IncomingMessage, request, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { MyriadError } from '../sql/errors.js';
import { type Channel, Channels } from './channels.js';
import { isSameSecret } from './cluster-secret.js';
import type { HttpServer } from './health.js';
import { Link } from './link.js';
import { RELEASE } from './release.js';

const PROTOCOL = `myriad/${RELEASE}`;
const CONNECT_MS = 2500;
const REFUSALS: Readonly<Record<number, string>> = {
  401: 'has another cluster secret',
  404: 'does not have that role',
  426: 'runs another release of Myriad',
};

export class InternalApi {
  private readonly links = new Map<string, (link: Link) => void>();

  constructor(
    private readonly server: HttpServer,
    private readonly secret: string,
  ) {
    server.on('upgrade', (asked: IncomingMessage, socket: Socket) => this.upgrade(asked, socket));
  }

  /** Serves JSON, or 503 while there is none. */
  report(path: string, current: () => Promise<object> | object | undefined): void {
    this.server.app.get(path, async (asked, response) => {
      if (!this.hasSecret(asked)) return void response.sendStatus(401);
      const value = await Promise.resolve(current()).catch(() => undefined);
      if (value) response.json(value);
      else response.sendStatus(503);
    });
  }

  /** Takes what `openLink` opens. The end that opened a link must be the first to speak. */
  link(path: string, accept: (link: Link) => void): void {
    this.links.set(path, accept);
    this.server.app.all(path, (asked, response) => void response.sendStatus(this.hasSecret(asked) ? 426 : 401));
  }

  /** Takes what a `ChannelPool` opens. */
  channels(path: string, accept: (channel: Channel) => void): void {
    this.link(path, (link) => new Channels(link, accept));
  }

  private hasSecret({ headers }: IncomingMessage): boolean {
    return isSameSecret(headers.authorization ?? '', `Bearer ${this.secret}`);
  }

  private upgrade(asked: IncomingMessage, socket: Socket): void {
    const head = (status: number): string => `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n`;
    const refuse = (status: number): void => void socket.end(`${head(status)}\r\n`, () => socket.destroy());
    socket.on('error', () => socket.destroy());
    const accept = this.links.get(asked.url!);
    if (!this.hasSecret(asked)) return refuse(401);
    if (!accept) return refuse(404);
    if (asked.headers.upgrade !== PROTOCOL) return refuse(426);
    socket.write(`${head(101)}Connection: Upgrade\r\nUpgrade: ${PROTOCOL}\r\n\r\n`);
    accept(new Link(socket, `the process at ${socket.remoteAddress}`));
  }
}

/** `role` names the other end in errors. A refused secret is `accessDenied` in the error's `cause`. */
export function openLink(role: string, origin: string, path: string, secret: string): Promise<Link> {
  const peer = `${role} at ${new URL(origin).host}`;
  const headers = { authorization: `Bearer ${secret}`, connection: 'Upgrade', upgrade: PROTOCOL };
  return new Promise((resolve, reject) => {
    const asked = request(new URL(path, origin), { headers, agent: false, timeout: CONNECT_MS });
    const fail = (why: string, cause?: 'accessDenied'): void => {
      asked.destroy();
      reject(Object.assign(new MyriadError('unavailable', `${peer} ${why}`), { cause }));
    };
    asked.on('upgrade', (_, socket, early) => {
      socket.unshift(early);
      resolve(new Link(socket, peer));
    });
    asked.on('response', ({ statusCode = 0 }) =>
      fail(
        REFUSALS[statusCode] ?? `answered with status ${statusCode}`,
        statusCode === 401 ? 'accessDenied' : undefined,
      ),
    );
    asked.on('timeout', () => fail('does not answer'));
    asked.on('error', ({ code }: NodeJS.ErrnoException) => fail(`cannot be reached (${code})`));
    asked.end();
  });
}
