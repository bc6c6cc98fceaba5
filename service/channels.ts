/** Many short conversations over one link, so that a query does not pay for a connection. */
import { EventEmitter } from 'node:events';
import { MyriadError } from '../sql/errors.js';
import type { Link } from './link.js';

const IDLE_MS = 10_000;

type Frame =
  | { readonly kind: 'open' | 'close'; readonly id: number }
  | { readonly kind: 'message'; readonly id: number; readonly message: unknown };

/** It behaves as a `Link` does. It closes when either end closes it, or with the link. */
export class Channel extends EventEmitter {
  closed = false;

  constructor(
    private readonly link: Link,
    private readonly id: number,
  ) {
    super();
  }

  postMessage(message: unknown): void {
    if (!this.closed) this.link.postMessage({ kind: 'message', id: this.id, message } satisfies Frame);
  }

  close(reason = new MyriadError('unavailable', `the connection to ${this.link.peer} was closed`)): void {
    if (this.closed) return;
    this.closed = true;
    this.link.postMessage({ kind: 'close', id: this.id } satisfies Frame);
    this.emit('close', reason);
  }
}

/** One end of a link. The end that opened the link opens the channels, and the other accepts them. */
export class Channels {
  private readonly open = new Map<number, Channel>();
  private lastId = 0;

  constructor(
    readonly link: Link,
    accept?: (channel: Channel) => void,
  ) {
    link.on('message', (frame: Frame, buffer: ArrayBuffer) => {
      if (frame.kind === 'open') accept?.(this.add(frame.id));
      else if (frame.kind === 'message') this.open.get(frame.id)?.emit('message', frame.message, buffer);
      else this.open.get(frame.id)?.close();
    });
    link.once('close', (reason: MyriadError) => this.open.forEach((channel) => channel.close(reason)));
  }

  get isIdle(): boolean {
    return this.open.size === 0;
  }

  create(): Channel {
    if (this.link.closed) throw new MyriadError('unavailable', `the connection to ${this.link.peer} was lost`);
    this.link.postMessage({ kind: 'open', id: ++this.lastId } satisfies Frame);
    return this.add(this.lastId);
  }

  private add(id: number): Channel {
    const channel = new Channel(this.link, id);
    this.open.set(id, channel);
    return channel.once('close', () => this.open.delete(id));
  }
}

/** Opens channels to other processes, over one link to each, which is kept while it is in use. */
export class ChannelPool {
  private readonly links = new Map<string, Promise<Channels & { timer: NodeJS.Timeout }>>();

  constructor(private readonly connect: (origin: string) => Promise<Link>) {}

  async open(origin: string): Promise<Channel> {
    if (!this.links.has(origin)) this.links.set(origin, this.keep(origin));
    const channels = await this.links.get(origin)!;
    const refresh = (): void => void (channels.link.closed || channels.timer.refresh());
    return channels.create().once('close', refresh);
  }

  close(): void {
    for (const channels of this.links.values()) channels.then(({ link }) => link.close()).catch(() => undefined);
  }

  private async keep(origin: string): Promise<Channels & { timer: NodeJS.Timeout }> {
    const link = await this.connect(origin).catch((thrown: unknown) => {
      this.links.delete(origin);
      throw thrown;
    });
    link.once('close', () => this.links.delete(origin));
    const channels = new Channels(link);
    return Object.assign(channels, { timer: setTimeout(() => channels.isIdle && link.close(), IDLE_MS).unref() });
  }
}
