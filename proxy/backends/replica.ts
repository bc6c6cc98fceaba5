import { log } from '../../service/log.js';
import { Slots } from '../../service/slots.js';
import { MyriadError } from '../../sql/errors.js';
import { Backend } from './backend.js';
import type { OwnRow } from './own-account.js';
import { type Position, reaches } from './position.js';
import { sharedRun } from './shared-run.js';

/** A wait is made of short ones, so that it can be given up. */
const WAIT_SECONDS = 0.1;

export class Replica extends Backend {
  /** Infinite while it is unreachable or not replicating. */
  lagSeconds = Infinity;
  readonly check = sharedRun(() => this.checkNow());

  private status: OwnRow | undefined;
  private trouble: string | undefined;
  private reached = '';
  /** Positions only grow, so waiting for them in turn delays nobody. */
  private readonly turn = new Slots(1);

  /** Takes it out of use until a check finds it well. */
  fail(trouble: string): void {
    if (trouble !== this.trouble) log(`Replica ${this.name} gets no new connections: ${trouble}`);
    [this.trouble, this.lagSeconds, this.reached] = [trouble, Infinity, ''];
  }

  /** False if the time runs out or the signal aborts first. */
  async catchUp(position: Position, deadline: number, signal: AbortSignal): Promise<boolean> {
    const wanted = JSON.stringify(position);
    if (this.reached === wanted) return true;
    if (!(await this.turn.acquire(Math.max(deadline - Date.now(), 0), signal))) return false;
    try {
      while (this.reached !== wanted) {
        if (await reaches(this.account, this.status, position, WAIT_SECONDS)) this.reached = wanted;
        else if (signal.aborted || Date.now() >= deadline) return false;
      }
      return true;
    } finally {
      this.turn.release();
    }
  }

  private async checkNow(): Promise<void> {
    try {
      // The driver breaks off its handshake at a bad certificate, and doing that every second would get us blocked.
      if (this.tls && !this.status) await this.probe();
      this.status = (await this.account.query('SHOW REPLICA STATUS'))[0] ?? {};
    } catch (thrown) {
      this.status = undefined;
      return this.fail(MyriadError.from(thrown).message);
    }
    const lag = this.status.Seconds_Behind_Source ?? this.status.Seconds_Behind_Master ?? null;
    if (lag === null) return this.fail('it is not replicating');
    if (this.trouble !== undefined) log(`Replica ${this.name} is in use again`);
    [this.trouble, this.lagSeconds] = [undefined, Number(lag)];
  }

  private async probe(): Promise<void> {
    const link = await this.open();
    await link.probe().finally(() => link.source.close());
  }
}
