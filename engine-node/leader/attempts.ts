import { MyriadError } from '../../sql/errors.js';
import type { Workload } from '../../sql/settings.js';
import type { Version } from '../../store/version.js';
import type { RowPackets } from '../client.js';
import type { Sharing } from '../cluster/query/sharing.js';
import type { Spread } from '../cluster/query/spread.js';
import type { PhysicalPlan, SliceId } from '../plan/physical.js';
import type { PlannedQuery } from '../plan/plan-query.js';
import { isOutOfMemory } from '../runtime/memory-pool.js';
import { Execution, type Node } from './execution.js';
import type { Grant } from './grants.js';
import { numberKeys } from './key-numbers.js';
import { PlanRun } from './run-plan.js';
import type { RunOptions } from './slice-tasks.js';
import { TableTooLarge } from './spill/slice-passes.js';
import { SpillingRun } from './spill/spilling-run.js';

/** After this many, the leader runs the query alone. */
const MOST_SHARED_ATTEMPTS = 3;

interface Setting {
  readonly node: Node;
  readonly grant: Grant;
  readonly workload: Workload;
  readonly version: Version;
  readonly options: RunOptions;
}

/**
 * Runs a query on one version until an attempt gets as far as its last slice, which needs no other node.
 * One that runs out of memory before its first row is followed by one that spills.
 */
export class Attempts {
  last: { readonly plan: PhysicalPlan; readonly profiles: PlanRun['profiles']; readonly nodes: number } | undefined;
  private execution: Execution | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly sharing: Sharing,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.execution?.stop());
  }

  async *rows(planned: PlannedQuery, spread: Spread | undefined): AsyncGenerator<RowPackets, void> {
    if (this.setting.node.spill.options.forcedBudget) return yield* this.spilling(planned);
    let hasRows = false;
    try {
      const run =
        (spread && (await this.acrossNodes(spread))) ??
        (await this.withKeyNumbers(planned)) ??
        this.onThisNode(planned.plan);
      for await (const packets of run.rows()) {
        hasRows ||= packets.length > 0;
        yield packets;
      }
    } catch (thrown) {
      if (hasRows || !isOutOfMemory(thrown)) throw thrown;
      yield* this.spilling(planned);
    }
  }

  async close(): Promise<void> {
    const { execution } = this;
    this.execution = undefined;
    await execution?.close();
  }

  private onThisNode(plan: PhysicalPlan): PlanRun {
    const run = new PlanRun(plan, this.setting.version, this.setting.options, this.begin(plan));
    this.last = { plan, profiles: run.profiles, nodes: 1 };
    return run;
  }

  /** Which join tables do not fit is learnt as they are made, and each one costs a new start. */
  private async *spilling({ forSpilling }: PlannedQuery): AsyncGenerator<RowPackets, void> {
    const { node, version, options } = this.setting;
    node.counters.PQ_spilled_queries++;
    for (const partitioned = new Set<string>(); ;) {
      await this.close();
      const joins = new Map<SliceId, string>();
      const plan = forSpilling({ partitioned, joins });
      const run = new SpillingRun(plan, version, options, this.begin(plan));
      this.last = { plan, profiles: run.profiles, nodes: 1 };
      try {
        return yield* run.rows();
      } catch (thrown) {
        if (!(thrown instanceof TableTooLarge)) throw thrown;
        partitioned.add(joins.get(thrown.table)!);
      }
    }
  }

  private async withKeyNumbers({ numbered }: PlannedQuery): Promise<PlanRun | undefined> {
    const { node, version, options } = this.setting;
    if (!numbered || !node.numberings.haveRoomFor(numbered.bytes)) return undefined;
    const { plan } = numbered;
    const execution = this.begin(plan);
    try {
      const numbers = await execution.track(numberKeys(plan, version, execution));
      const run = new PlanRun(plan, version, options, execution, numbers);
      this.last = { plan, profiles: run.profiles, nodes: 1 };
      return run;
    } catch (thrown) {
      if (!isOutOfMemory(thrown)) throw thrown;
      node.numberings.abandon();
      await this.close();
      return undefined;
    }
  }

  private async acrossNodes(spread: Spread): Promise<PlanRun | undefined> {
    const { plan } = spread;
    const { node, version, options } = this.setting;
    for (let lost = 0; lost < MOST_SHARED_ATTEMPTS; lost++) {
      try {
        const expected = { ...spread, nodes: Math.max(1, spread.nodes - lost) };
        const { run, nodes } = await this.sharing.lead(expected, version, options, this.begin(plan), this.signal);
        this.last = { plan, profiles: run.profiles, nodes };
        return run;
      } catch (thrown) {
        this.signal.throwIfAborted();
        const { fault } = MyriadError.from(thrown);
        if (fault === 'user' || fault === 'declined') throw thrown;
        await this.close();
        node.counters.PQ_query_restarts++;
        // Exchanges take memory that one node would not need. Only after a lost node is another try worthwhile.
        if (fault !== 'outside') break;
      }
    }
    return undefined;
  }

  private begin({ slices }: PhysicalPlan): Execution {
    const { node, grant, workload } = this.setting;
    this.signal.throwIfAborted();
    return (this.execution = new Execution(node, grant, workload, slices.length));
  }
}
