const MOST_BYTES = 256 << 20;

/** Bounds the memory of the columns and indexes that parts keep for finding rows. The oldest go first. */
export class ReadCache {
  private readonly entries = new Set<{ readonly bytes: number; readonly evict: () => void }>();
  private bytes = 0;

  constructor(private readonly mostBytes = MOST_BYTES) {}

  /** Returns a function that evicts the entry early. */
  admit(bytes: number, onEvict: () => void): () => void {
    for (const oldest of this.entries) {
      if (this.bytes + bytes <= this.mostBytes) break;
      oldest.evict();
    }
    const evict = (): void => {
      if (!this.entries.delete(entry)) return;
      this.bytes -= bytes;
      onEvict();
    };
    const entry = { bytes, evict };
    this.entries.add(entry);
    this.bytes += bytes;
    return evict;
  }
}
