const NULL = -1;
const LONGEST_QUOTE = 40;

/** One record's fields, as stretches of bytes. A reader fills the same object again for each record. */
export class Fields {
  bytes: Uint8Array = new Uint8Array();
  count = 0;
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** Where the record begins, from 1. */
  line = 0;

  add(start: number, end: number): void {
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }

  addNull(): void {
    this.add(NULL, NULL);
  }

  /** Makes this the next record, with these values. */
  fill(values: readonly (Uint8Array | null)[]): this {
    const bytes = Buffer.concat(values.filter((value) => value !== null));
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.count = 0;
    this.line++;
    let at = 0;
    for (const value of values) {
      if (value) this.add(at, (at += value.length));
      else this.addNull();
    }
    return this;
  }

  isNull(field: number): boolean {
    return this.starts[field] === NULL;
  }

  /** Whether the fields from this one on have nothing in them. */
  isBlankFrom(first: number): boolean {
    for (let field = first; field < this.count; field++) if (this.ends[field]! > this.starts[field]!) return false;
    return true;
  }

  /** Empty for NULL. */
  text(field: number): string {
    return this.isNull(field) ? '' : textOf(this.bytes, this.starts[field]!, this.ends[field]!);
  }

  /** For a message. */
  quote(field: number): string {
    return this.isNull(field) ? 'NULL' : quoteValue(this.text(field));
  }
}

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString();
}

export function quoteValue(text: string): string {
  return `'${text.slice(0, LONGEST_QUOTE)}${text.length > LONGEST_QUOTE ? '…' : ''}'`;
}
