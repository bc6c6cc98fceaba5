import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { generateWithProgress } from '../cli/commands/generate.js';

/** What is kept between runs at one scale, so that only the first of them has to generate and load. */
export class Workspace {
  constructor(private readonly scale: number) {}

  path(name: string): string {
    return resolve('.myriad', 'bench', `scale-${this.scale}`, name);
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
    return this.prepared('files', (directory) => generateWithProgress({ scale: this.scale, directory }));
  }
}
