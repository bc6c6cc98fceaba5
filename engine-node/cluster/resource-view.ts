import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Redis } from 'ioredis';
import { seal, unseal } from '../../service/cluster-secret.js';
import { log } from '../../service/log.js';
import { RELEASE } from '../../service/release.js';
import type { Member, NodeReport, Report } from './members.js';
import { type ClusterAccess, connectToRedis, namespaceOf } from './redis.js';

const BEAT_MS = 500;
const MOST_MISSED_BEATS = 5;
/** After this many beats in a row have come back from Redis, every live member has been heard. */
const SETTLING_BEATS = 2;

type Message =
  /** The others answer a newcomer at once. */
  | { readonly kind: 'report'; readonly member: Member; readonly isNew: boolean; readonly isBeat: boolean }
  | { readonly kind: 'leave'; readonly id: string }
  | { readonly kind: 'broadcast'; readonly from: string; readonly topic: string; readonly body: unknown };

/**
 * Who is in the cluster, and how busy. Each member publishes its report on one Redis channel twice a second, so
 * Redis stores nothing that a flush could lose. Time is counted in our own beats as they come back: while Redis is
 * down none does, and the last known members stay.
 */
export class ResourceView extends EventEmitter<{ change: []; broadcast: [topic: string, body: unknown] }> {
  readonly id = randomUUID();
  /** Whether Redis is known to be out of reach. */
  isDown = false;
  private readonly known = new Map<string, { member: Member; heardAt: number }>();
  private readonly channel: string;
  private readonly publisher: Redis;
  private readonly subscriber: Redis;
  private readonly timer = setInterval(() => this.beat(), BEAT_MS);
  private readonly closed = new AbortController();
  private echoes = 0;
  private echoesInARow = 0;
  private unechoed = 0;

  constructor(
    private readonly access: ClusterAccess,
    private readonly report: () => Report | Promise<Report>,
  ) {
    super();
    this.setMaxListeners(0);
    this.channel = `${namespaceOf(access)}:members`;
    this.publisher = connectToRedis(access, this.closed.signal);
    this.subscriber = connectToRedis(access, this.closed.signal, { autoResubscribe: false });
    this.subscriber.on('message', (_, sealed: string) => this.hear(unseal<Message>(access.secret, sealed)));
    this.subscriber.on('ready', () => this.join().catch((error: Error) => this.lose(error.message)));
    this.subscriber.on('error', (error: NodeJS.ErrnoException) => this.lose(error.code ?? error.message));
  }

  /** False while Redis is down, and until everyone has been heard. */
  get isCurrent(): boolean {
    return this.echoesInARow >= SETTLING_BEATS;
  }

  /** True from the start until the view is current, or Redis is found to be down. */
  get isForming(): boolean {
    return this.echoes < SETTLING_BEATS && !this.isDown;
  }

  members(): Member[] {
    return [...this.known.values()].map(({ member }) => member);
  }

  /** The engine nodes that can take work from this process. */
  nodes(): Member<NodeReport>[] {
    return this.members().flatMap((member) =>
      member.role === 'engine' && member.release === RELEASE && !member.load.draining ? [member] : [],
    );
  }

  /** Publishes our report without waiting for the next beat. */
  async announce({ isNew = false, isBeat = false } = {}): Promise<void> {
    // A process that cannot describe itself falls silent, and is dropped.
    const report = await Promise.resolve(this.report()).catch(() => undefined);
    if (report) this.publish({ kind: 'report', member: { ...report, id: this.id, release: RELEASE }, isNew, isBeat });
  }

  /** Reaches every other member, unless Redis is down. */
  broadcast(topic: string, body: unknown): void {
    this.publish({ kind: 'broadcast', from: this.id, topic, body });
  }

  close(): void {
    clearInterval(this.timer);
    this.publish({ kind: 'leave', id: this.id });
    this.closed.abort();
  }

  private async join(): Promise<void> {
    await this.subscriber.subscribe(this.channel);
    if (this.publisher.status !== 'ready') await once(this.publisher, 'ready');
    await this.announce({ isNew: true });
  }

  private beat(): void {
    if (++this.unechoed > MOST_MISSED_BEATS) {
      this.lose('it does not answer');
      // A connection whose other end has vanished would otherwise look open for many minutes.
      for (const connection of [this.publisher, this.subscriber]) connection.stream?.destroy();
      this.unechoed = 0;
    }
    void this.announce({ isBeat: true });
  }

  private publish(message: Message): void {
    // A beat that does not come back shows the failure.
    this.publisher.publish(this.channel, seal(this.access.secret, message)).catch(() => undefined);
  }

  private lose(reason: string): void {
    if (!this.isDown) log(`Redis cannot be used (${reason}); going on with the nodes last known`);
    this.isDown = true;
    this.echoesInARow = 0;
    this.emit('change');
  }

  private hear(message: Message | undefined): void {
    if (!message) return;
    if (message.kind === 'broadcast') {
      if (message.from !== this.id) this.emit('broadcast', message.topic, message.body);
      return;
    }
    if (message.kind === 'leave') this.known.delete(message.id);
    else {
      const { member, isNew, isBeat } = message;
      this.known.set(member.id, { member, heardAt: this.echoes });
      if (member.id === this.id && isBeat) this.countEcho();
      if (member.id !== this.id && isNew) void this.announce();
    }
    this.emit('change');
  }

  private countEcho(): void {
    if (this.isDown) log('Redis is back');
    this.isDown = false;
    this.unechoed = 0;
    this.echoes++;
    this.echoesInARow++;
    for (const [id, { heardAt }] of this.known) if (this.echoes - heardAt > MOST_MISSED_BEATS) this.known.delete(id);
  }
}
