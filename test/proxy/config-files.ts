import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import type { ConfigFile } from '../../proxy/config.js';

export interface Certificate {
  readonly certFile: string;
  readonly keyFile: string;
}

/** A throwaway directory of configurations and certificates. */
export class ConfigFiles {
  private readonly directory = mkdtempSync(join(tmpdir(), 'myriad-config-'));
  private versions = 0;

  /** Swaps a symbolic link, as Kubernetes does, and returns the link's path. */
  write(name: string, config: Partial<ConfigFile> | string): string {
    const [path, version] = [join(this.directory, name), join(this.directory, `${++this.versions}.yaml`)];
    writeFileSync(version, typeof config === 'string' ? config : stringify(config));
    symlinkSync(version, `${path}.new`);
    renameSync(`${path}.new`, path);
    return path;
  }

  /** Self-signed, for `localhost`. */
  certificate(name: string): Certificate {
    const [certFile, keyFile] = [join(this.directory, `${name}.crt`), join(this.directory, `${name}.key`)];
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', keyFile];
    const subject = ['-subj', `/O=${name}/CN=localhost`, '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', certFile], { stdio: 'ignore' });
    return { certFile, keyFile };
  }

  remove(): void {
    rmSync(this.directory, { recursive: true });
  }
}

/** The driver's options for TLS that trusts only this certificate. */
export function trusting({ certFile }: Certificate): { ssl: { ca: string } } {
  return { ssl: { ca: readFileSync(certFile, 'utf8') } };
}

/** Tries until it gives something true, for as long as the test may take. */
export async function eventually<T>(attempt: () => Promise<T> | T): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 30_000; ; await sleep(25)) {
    const outcome = await (async () => attempt())().catch(() => undefined);
    if (outcome) return outcome;
    if (Date.now() > deadline) throw new Error(`It never happened: ${attempt.toString()}`);
  }
}
