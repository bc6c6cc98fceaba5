import { median, timed } from '../cli/tpch/timing.js';
import { firstDifference } from './compare.js';
import type { Contender, ContenderName, Rows } from './contender.js';

/** In milliseconds. */
export interface Times {
  readonly first: number;
  /** The median of the later runs, or the first when there are none. */
  readonly warm: number;
}

export interface Measurement {
  readonly query: string;
  /** Lacks those that failed or ran out of time. */
  readonly times: ReadonlyMap<ContenderName, Times>;
  /** Errors, and answers that disagree. */
  readonly problems: readonly string[];
}

interface Finisher {
  readonly contender: Contender;
  readonly answer: Rows;
  readonly first: number;
  readonly later: number[];
}

const RUNS_IN_A_ROW = 5;

/**
 * The contenders take turns, so that a noisy moment on the machine hits all of them. A turn is several runs, since a
 * run finds the processor's caches as the one before left them, and that must not depend on who comes after whom.
 */
export async function measure(
  query: string,
  sql: string,
  contenders: readonly Contender[],
  runs: number,
): Promise<Measurement> {
  const finishers: Finisher[] = [];
  const problems: string[] = [];
  async function attempt(contender: Contender) {
    return timed(() => contender.run(sql)).catch((error: Error) => {
      problems.push(`${contender.name} failed: ${error.message}`);
      return undefined;
    });
  }

  for (const contender of contenders) {
    const run = await attempt(contender);
    if (run?.result) finishers.push({ contender, answer: run.result, first: run.milliseconds, later: [] });
  }
  for (let done = 0; done < runs; done += RUNS_IN_A_ROW) {
    for (const { contender, later } of finishers.filter((finisher) => !finisher.contender.runsOnce)) {
      for (let i = done; i < Math.min(runs, done + RUNS_IN_A_ROW); i++) {
        const run = await attempt(contender);
        if (run) later.push(run.milliseconds);
      }
    }
  }

  const times = new Map(
    finishers.map(({ contender, first, later }) => [
      contender.name,
      { first, warm: later.length ? median(later) : first },
    ]),
  );
  return { query, times, problems: [...new Set(problems), ...disagreements(sql, finishers)] };
}

function disagreements(sql: string, finishers: readonly Finisher[]): string[] {
  const reference = finishers.find(({ contender }) => contender.followsMysql);
  if (!reference) return [];
  return finishers.flatMap(({ contender, answer }) => {
    const difference = firstDifference(sql, reference.answer, answer, contender.followsMysql);
    return difference ? [`${contender.name} disagrees with ${reference.contender.name}: ${difference}`] : [];
  });
}
