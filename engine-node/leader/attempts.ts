import { MyriadError } from '../../sql/errors.js';
import type { Workload } from '../../sql/settings.js';
import type { Version } from '../../store/version.js';
import type { RowPackets } from '../client.js';
import type { Sharing } from '../cluster/query/sharing.js';
import type { Spread } from '../cluster/query/spread.js';
import type { PhysicalPlan } from '../plan/physical.js';
import { Execution, type Node } from './execution.js';
import type { Grant } from './grants.js';
import { PlanRun } from './run-plan.js';
import type { RunOptions } from './slice-tasks.js';

/** After this many, the leader runs the query alone. */
const MOST_SHARED_ATTEMPTS = 3;

interface Setting {
  readonly node: Node;
  readonly grant: Grant;
  readonly workload: Workload;
  readonly version: Version;
  readonly options: RunOptions;
}

/** Runs a query on one version until an attempt gets as far as its last slice, which needs no other node. */
export class Attempts {
  last: { readonly plan: PhysicalPlan; readonly profiles: PlanRun['profiles']; readonly nodes: number } | undefined;
  private execution: Execution | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly sharing: Sharing,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.execution?.memory.stop());
  }

  async *rows(alone: PhysicalPlan, spread: Spread | undefined): AsyncGenerator<RowPackets, void> {
    const run = (spread && (await this.acrossNodes(spread))) ?? this.onThisNode(alone);
    yield* run.rows();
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
