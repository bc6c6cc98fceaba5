import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext, type SecureContext } from 'node:tls';
import { parse } from 'yaml';
import { log } from '../service/log.js';
import { type Config, type ConfigFile, parseConfig } from './config.js';

const POLL_MS = 1000;

export interface SourceTls {
  /** PEM. Absent is the public authorities. */
  readonly ca: string | undefined;
  readonly serverName: string | undefined;
}

/** A configuration together with the files that it names. */
export interface LoadedConfig extends Omit<Config, 'tls' | 'sourceTls'> {
  readonly tls: SecureContext | undefined;
  readonly sourceTls: SourceTls | undefined;
}

interface Contents {
  readonly config: Config;
  readonly pems: readonly (string | undefined)[];
}

/** The YAML or JSON file at `path`, if there is one, laid over what the command line says. */
export class ConfigLoader {
  /** What was last applied. */
  private seen = '';

  constructor(
    private readonly path: string | undefined,
    private readonly base: ConfigFile,
  ) {}

  async load(): Promise<LoadedConfig> {
    try {
      const contents = await this.read();
      this.seen = JSON.stringify(contents);
      return loaded(contents);
    } catch (thrown) {
      throw new Error(`${this.path ?? 'the configuration'}: ${messageOf(thrown)}`);
    }
  }

  /**
   * Applies each change until the signal aborts, and keeps what it has when a change is bad. It compares contents,
   * since a mounted ConfigMap or Secret changes by a swap of symbolic links, which events on the file miss.
   */
  async watch(apply: (config: LoadedConfig) => Promise<void>, signal: AbortSignal): Promise<void> {
    let complaint = '';
    while (this.path && (await sleep(POLL_MS, true, { signal }).catch(() => false))) {
      try {
        const contents = await this.read();
        if (!signal.aborted && JSON.stringify(contents) !== this.seen) {
          await apply(loaded(contents));
          this.seen = JSON.stringify(contents);
          log(`Reloaded ${this.path}`);
        }
        complaint = '';
      } catch (thrown) {
        if (complaint !== messageOf(thrown)) log(`Keeping the last configuration: ${messageOf(thrown)}`);
        complaint = messageOf(thrown);
      }
    }
  }

  private async read(): Promise<Contents> {
    const { path, base } = this;
    const written: unknown = path ? parse(await readFile(path, 'utf8'), { prettyErrors: false }) : {};
    // A file that is being rewritten in place is empty for a moment.
    if (written?.constructor?.name !== 'Object') throw new Error('the file must be a mapping of settings');
    const config = parseConfig({ ...base, ...written });
    const files = [config.tls?.certFile, config.tls?.keyFile, config.sourceTls?.caFile];
    const read = async (file?: string) => file && readFile(resolve(dirname(path ?? '.'), file), 'utf8');
    return { config, pems: await Promise.all(files.map(read)) };
  }
}

function loaded({ config, pems: [cert, key, ca] }: Contents): LoadedConfig {
  const { tls, sourceTls } = config;
  // An empty list of authorities would mean the public ones.
  if (ca?.includes('BEGIN CERTIFICATE') === false) throw new Error('sourceTls.caFile holds no certificate');
  if (tls && !(cert && key)) throw new Error('tls.certFile or tls.keyFile is empty');
  return {
    ...config,
    tls: tls && createSecureContext({ cert, key }),
    sourceTls: sourceTls && { ca, serverName: sourceTls.serverName },
  };
}

function messageOf(thrown: unknown): string {
  return (thrown as Error).message;
}
