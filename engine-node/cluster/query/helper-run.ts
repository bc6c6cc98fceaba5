import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Channel } from '../../../service/channels.js';
import { callThread, type Remote } from '../../../service/thread-calls.js';
import { MyriadError } from '../../../sql/errors.js';
import type { Version } from '../../../store/version.js';
import type { Execution } from '../../leader/execution.js';
import type { RunOptions } from '../../leader/slice-tasks.js';
import type { SliceId } from '../../plan/physical.js';
import { logIfBug } from '../log-if-bug.js';
import { sumOf } from '../sum.js';
import type { PlacedPlan } from './placement.js';
import type { Ask, ChunkPlace, Claim, LeaderCalls, Manifest, Part, Partitions, RowCalls } from './protocol.js';
import { type Seat, SharedRun } from './shared-run.js';
import type { WireChunk } from './wire-chunk.js';

const FEW_ROWS = 256;

export interface Connections {
  readonly leaderUrl: string;
  readonly channel: Channel;
  readonly leader: Remote<LeaderCalls>;
  open(node: string): Promise<Channel>;
}

/** A node's part in another node's query. */
export class HelperRun extends SharedRun {
  private readonly peers = new Map<string, Promise<Remote<RowCalls>>>();

  constructor(
    plan: PlacedPlan,
    version: Version,
    options: RunOptions,
    execution: Execution,
    seat: Seat,
    private readonly connections: Connections,
  ) {
    super(plan, version, options, execution, seat);
    this.peers.set(connections.leaderUrl, Promise.resolve(connections.leader));
  }

  /** Takes a share of each slice that is left. The leader's closing the channel ends it. */
  start(finished: readonly SliceId[]): void {
    const { channel, leader } = this.connections;
    const fail = async (thrown: unknown): Promise<void> => {
      const { fault, condition, message } = MyriadError.from(thrown);
      logIfBug("A share of another node's query", thrown);
      if (fault !== 'outside') await leader.giveUp(condition, message).catch(() => undefined);
      channel.close();
    };
    for (const [id, placement] of this.plan.placements) {
      if (placement === 'shared' && !finished.includes(id)) this.execution.track(this.share(id)).catch(fail);
    }
  }

  async giveBackToLeader(id: SliceId, thief: Ask): Promise<number[] | undefined> {
    // The claim that this is about may have come in the same packet.
    await nextTurn();
    return this.connections.channel.closed ? undefined : this.giveBack(id, thief);
  }

  protected manifest(id: SliceId): Promise<Manifest> {
    return this.connections.leader.manifest(id);
  }

  protected claim(id: SliceId, ask: Ask): Promise<Claim> {
    return this.connections.leader.claim(id, ask);
  }

  protected report(id: SliceId, part: Part): void {
    const isFew =
      this.plan.slices[id]!.exchange.kind === 'gather' && sumOf(part.chunks, ({ rows }) => rows) <= FEW_ROWS;
    const rows = isFew ? part.chunks.map(({ index }) => this.exchange.send(id, index, undefined)) : undefined;
    // It fails only with the channel. The next claim follows it without waiting.
    this.connections.leader.report(id, part, rows).catch(() => undefined);
  }

  protected async request({ node, index }: ChunkPlace, slice: SliceId, partitions: Partitions): Promise<WireChunk> {
    if (!this.peers.has(node)) this.peers.set(node, this.connect(node));
    return (await this.peers.get(node)!).rows(this.seat.ticket, slice, index, partitions);
  }

  private async connect(node: string): Promise<Remote<RowCalls>> {
    const { channel } = this.connections;
    const peer = await this.connections.open(node);
    const calls = callThread<RowCalls>(peer);
    if (channel.closed) peer.close();
    channel.setMaxListeners(0).once('close', () => peer.close());
    return calls;
  }
}
