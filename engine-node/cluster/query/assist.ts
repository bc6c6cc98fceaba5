import { TEXT_ROWS } from '../../../mysql/row-format.js';
import type { ChannelPool } from '../../../service/channels.js';
import { answerCalls, callThread } from '../../../service/thread-calls.js';
import { MyriadError } from '../../../sql/errors.js';
import { Execution } from '../../leader/execution.js';
import type { Resources } from '../../leader/leader.js';
import { HelperRun } from './helper-run.js';
import { type HelperCalls, type Invitation, type LeaderCalls, type RowCalls, type Standing } from './protocol.js';
import type { SharedRun } from './shared-run.js';
import type { FetchPace } from './slice-share.js';
import { planAcrossNodes } from './spread.js';

interface Registry {
  readonly channels: ChannelPool;
  readonly pace: FetchPace;
  readonly rows: RowCalls['rows'];
  readonly runs: Map<string, SharedRun>;
  readonly assisting: Map<string, Promise<unknown>>;
}

/**
 * Joins another node's query, and resolves once it holds its workers. All that it holds is dropped when the channel to
 * the leader closes, for whatever reason.
 */
export async function assist(
  { leader: leaderUrl, ticket }: Invitation,
  { url, home }: Standing,
  { node, planner, grants }: Resources,
  { runs, assisting, rows, channels, pace }: Registry,
): Promise<void> {
  const open = (peer: string) => channels.open(peer);
  const channel = await open(leaderUrl);
  const leader = callThread<LeaderCalls>(channel);
  const closed = new AbortController();
  assisting.set(ticket, new Promise((left) => channel.once('close', left)));
  channel.once('close', () => {
    assisting.delete(ticket);
    runs.delete(ticket);
    closed.abort();
  });
  try {
    const briefing = await leader.join(ticket, url);
    if (!briefing) return channel.close();
    const { settings, session, workload = 'online' } = briefing.query;
    const version = await planner.versionNamed(briefing.versionId);
    const plan = planAcrossNodes(briefing, version, planner);
    if (plan.fingerprint !== briefing.fingerprint)
      throw new MyriadError('internal', 'two nodes planned a query differently');
    const grant = await grants.request(
      { settings: { ...settings, pq_max_queuing_time: 0 }, workload, isShort: true },
      closed.signal,
    );
    let execution: Execution | undefined;
    const release = async (): Promise<void> => {
      await execution?.close();
      grant.release();
    };
    if (channel.closed) return await release();
    channel.once('close', () => void release());

    execution = new Execution(node, grant, workload, plan.slices.length);
    // Only the leader writes result rows.
    const options = {
      encoding: { charset: session.resultCharset, rows: TEXT_ROWS },
      counting: briefing.counting === true,
    };
    const seat = { ticket, url, home, pace, totalDegree: Number(briefing.totalDegree) };
    const run = new HelperRun(plan, version, options, execution, seat, { leaderUrl, channel, leader, open });
    runs.set(ticket, run);
    answerCalls<HelperCalls>(channel, {
      rows,
      giveBack: (slice, thief) => run.giveBackToLeader(slice, thief),
      marks: (joinTable) => run.marks(joinTable),
    });
    run.start(briefing.finished);
  } catch (thrown) {
    channel.close();
    throw thrown;
  }
}
