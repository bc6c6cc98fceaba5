import { closeSync, openSync, writeFileSync } from 'node:fs';

const FLUSH_BYTES = 1 << 20;
const LONGEST_ROW_BYTES = 1024;
const [SEPARATOR, NEWLINE, ZERO, MINUS, POINT] = [0x7c, 0x0a, 0x30, 0x2d, 0x2e];

/** Writes rows of ASCII fields with `|` between them, straight into a buffer: strings per row would take most of the time. */
export class TableWriter {
  private readonly buffer = Buffer.allocUnsafe(FLUSH_BYTES + LONGEST_ROW_BYTES);
  private length = 0;
  private readonly file: number;

  constructor(
    path: string,
    private readonly onWritten: (bytes: number) => void,
  ) {
    this.file = openSync(path, 'w');
  }

  /** From 0 to 2^32 - 1. */
  integer(value: number): this {
    this.appendDigits(value);
    return this.endField();
  }

  hundredths(value: number): this {
    if (value < 0) this.buffer[this.length++] = MINUS;
    const magnitude = Math.abs(value);
    this.appendDigits(Math.floor(magnitude / 100));
    this.buffer[this.length++] = POINT;
    this.appendDigits(magnitude % 100, 2);
    return this.endField();
  }

  text(value: string): this {
    const { buffer, length } = this;
    for (let index = 0; index < value.length; index++) buffer[length + index] = value.charCodeAt(index);
    this.length += value.length;
    return this.endField();
  }

  bytes(value: Uint8Array): this {
    this.buffer.set(value, this.length);
    this.length += value.length;
    return this.endField();
  }

  endRow(): void {
    this.buffer[this.length - 1] = NEWLINE;
    if (this.length >= FLUSH_BYTES) this.flush();
  }

  close(): void {
    this.flush();
    closeSync(this.file);
  }

  private appendDigits(value: number, fewestDigits = 1): void {
    let digits = 1;
    for (let limit = 10; limit <= value || digits < fewestDigits; limit *= 10) digits++;
    for (let rest = value, at = this.length + digits - 1; at >= this.length; at--) {
      const tens = (rest / 10) >>> 0;
      this.buffer[at] = ZERO + rest - tens * 10;
      rest = tens;
    }
    this.length += digits;
  }

  private endField(): this {
    this.buffer[this.length++] = SEPARATOR;
    return this;
  }

  private flush(): void {
    writeFileSync(this.file, this.buffer.subarray(0, this.length));
    this.onWritten(this.length);
    this.length = 0;
  }
}
