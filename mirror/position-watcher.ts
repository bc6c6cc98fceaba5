import { readPosition, type SourcePosition } from './position.js';
import { readServerSettings, type ServerSettings } from './server-settings.js';
import { SourceConnection, SourceError } from './source.js';

/** Reads the source's position over one connection, which it opens again after a failure. */
export class PositionWatcher {
  private link: { readonly connection: SourceConnection; readonly server: ServerSettings } | undefined;
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<SourcePosition> | undefined;

  constructor(private readonly url: string) {}

  /** A read already under way may predate the caller's last commit, so callers share the one that starts after it. */
  read(): Promise<SourcePosition> {
    this.next ??= this.running.then(() => {
      this.next = undefined;
      return this.readNow();
    });
    this.running = this.next.catch(() => undefined);
    return this.next;
  }

  async close(): Promise<void> {
    await this.running;
    this.disconnect();
  }

  private async readNow(): Promise<SourcePosition> {
    const wasConnected = this.link !== undefined;
    try {
      const { connection, server } = (this.link ??= await this.connect());
      return await readPosition(connection, server);
    } catch (thrown) {
      // A new connection also sees a new grant, or the settings of a restarted source.
      this.disconnect();
      if (wasConnected && thrown instanceof SourceError) return this.readNow();
      throw thrown;
    }
  }

  private async connect(): Promise<{ connection: SourceConnection; server: ServerSettings }> {
    const connection = await SourceConnection.open(this.url);
    try {
      return { connection, server: await readServerSettings(connection) };
    } catch (thrown) {
      connection.close();
      throw thrown;
    }
  }

  private disconnect(): void {
    this.link?.connection.close();
    this.link = undefined;
  }
}
