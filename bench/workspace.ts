import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { TPCH } from './workloads/tpch.js';
import type { Workload } from './workloads/workload.js';

/** What is kept between runs at one scale, so that only the first of them has to generate and load. */
export class Workspace {
  constructor(
    private readonly scale: number,
    readonly workload: Workload = TPCH,
  ) {}

  path(name: string): string {
    return resolve('.myriad', 'bench', `${this.workload.name}-${this.scale}`, name);
  }

  /** Has `fill` make a directory's content, unless an earlier run did so to the end. */
  async prepared(name: string, fill: (directory: string) => Promise<void> | void): Promise<string> {
    const directory = this.path(name);
    const marker = `${directory}.complete`;
    if (existsSync(marker) && existsSync(directory)) return directory;
    for (const path of [marker, directory]) rmSync(path, { recursive: true, force: true });
    mkdirSync(directory, { recursive: true });
    await fill(directory);
    writeFileSync(marker, '');
    return directory;
  }

  tableFiles(): Promise<string> {
    return this.prepared('files', (directory) => this.workload.generate(directory, this.scale));
  }
}
