import { MyriadError } from '../../sql/errors.js';
import { Fields } from './fields.js';

/** How delimited text is cut into fields. It covers both CSV and the clauses of LOAD DATA. */
export interface TextFormat {
  readonly delimiter: string;
  /** One byte, or empty for none. Doubled inside a quoted field, it stands for itself. */
  readonly quote: string;
  /** One byte, or empty for none. It works as the backslash does in SQL. */
  readonly escape?: string;
  /** Without it, any of LF, CRLF and CR. */
  readonly lineEnd?: string;
  /** The unquoted spellings of NULL. */
  readonly nulls: readonly string[];
  /** For a writer that quotes every field, and so has no other way to say NULL. */
  readonly quotedEmptyIsNull?: boolean;
  /** Spaces around fields are not part of them. */
  readonly padded?: boolean;
}

const [LF, CR, SPACE] = [0x0a, 0x0d, 0x20];
const NONE = -1;
const UNFINISHED = -1;
const ESCAPED: Readonly<Record<string, number>> = { 0: 0, b: 0x08, t: 0x09, n: LF, r: CR, Z: 0x1a };
const MOST_RECORD_BYTES = 32 << 20;

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

function startsWith(bytes: Uint8Array, at: number, prefix: Uint8Array): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[at + i] !== prefix[i]) return false;
  return true;
}

/** Cuts chunks of any size into records. Ours, since csv-parse alone is slower than a whole load must be. */
export class RecordScanner {
  private readonly fields = new Fields();
  private readonly delimiter: Uint8Array;
  private readonly lineEnd: Uint8Array | undefined;
  private readonly nulls: readonly Uint8Array[];
  private readonly longestNull: number;
  private readonly quote: number;
  private readonly escape: number;
  /** By byte, whether it may end an unquoted field. */
  private readonly stops = new Uint8Array(256);
  /** The record's fields that hold escapes, with the quote of each. They are rewritten only once it is whole. */
  private readonly escapedFields: (readonly [field: number, quote: number])[] = [];
  /** The delimiter, if that one byte always ends a field. */
  private readonly simpleDelimiter: number;
  /** By byte, whether a NULL may start with it. */
  private readonly nullInitials = new Uint8Array(256);
  private unfinished: Uint8Array = new Uint8Array();
  private line = 1;
  /** The line ends inside the record's quotes. */
  private quotedLines = 0;

  constructor(
    private readonly name: string,
    private readonly format: TextFormat,
    private readonly onRecord: (fields: Fields) => void,
  ) {
    this.delimiter = bytesOf(format.delimiter);
    this.lineEnd = format.lineEnd === undefined ? undefined : bytesOf(format.lineEnd);
    this.nulls = format.nulls.map(bytesOf);
    this.longestNull = Math.max(NONE, ...this.nulls.map(({ length }) => length));
    this.quote = bytesOf(format.quote)[0] ?? NONE;
    this.escape = format.escape === format.quote ? NONE : (bytesOf(format.escape ?? '')[0] ?? NONE);
    const lineStops = this.lineEnd ? [this.lineEnd[0]!] : [LF, CR];
    const isSimple =
      this.delimiter.length === 1 && !format.padded && ![this.escape, ...lineStops].includes(this.delimiter[0]!);
    this.simpleDelimiter = isSimple ? this.delimiter[0]! : NONE;
    for (const word of this.nulls) this.nullInitials[word[0] ?? this.delimiter[0]!] = 1;
    for (const byte of [this.delimiter[0]!, this.escape, ...lineStops]) if (byte !== NONE) this.stops[byte] = 1;
  }

  push(chunk: Uint8Array): void {
    const bytes = new Uint8Array(this.unfinished.length + chunk.length);
    bytes.set(this.unfinished);
    bytes.set(chunk, this.unfinished.length);
    this.fields.bytes = bytes;
    let at = 0;
    for (let next; (next = this.scanRecord(bytes, at)) !== UNFINISHED; at = next) this.onRecord(this.fields);
    this.unfinished = bytes.subarray(at);
    if (this.unfinished.length > MOST_RECORD_BYTES) this.fail('the record is over 32 MiB, or a quote never closes');
  }

  finish(): void {
    if (this.unfinished.length > 0) this.push(this.lineEnd ?? Uint8Array.of(LF));
    if (this.unfinished.length > 0) this.fail('a quote or an escape is still open at the end of the file');
  }

  /** Returns where the next record starts. */
  private scanRecord(bytes: Uint8Array, recordStart: number): number {
    const { fields, delimiter, quote, escapedFields } = this;
    fields.count = 0;
    if (escapedFields.length > 0) escapedFields.length = 0;
    this.quotedLines = 0;
    for (let at = recordStart; ; at += delimiter.length) {
      at = this.scanSimpleFields(bytes, at);
      if (this.format.padded) while (bytes[at] === SPACE) at++;
      if (at >= bytes.length) return UNFINISHED;
      at = bytes[at] === quote ? this.scanQuoted(bytes, at + 1) : this.scanPlain(bytes, at);
      if (at === UNFINISHED) return UNFINISHED;
      const lineEnd = this.lineEndAt(bytes, at);
      if (lineEnd === 0) continue;
      // The next chunk may bring the other half of a CRLF.
      if (!this.lineEnd && bytes[at] === CR && at + 1 === bytes.length) return UNFINISHED;
      fields.line = this.line;
      this.line += 1 + this.quotedLines;
      for (const [field, fieldQuote] of escapedFields) this.unescape(field, fieldQuote);
      return at + lineEnd;
    }
  }

  /** Most fields need none of the rules below. Returns where the first that may need some starts. */
  private scanSimpleFields(bytes: Uint8Array, first: number): number {
    const { stops, fields, quote, simpleDelimiter, nullInitials } = this;
    const { length } = bytes;
    for (let start = first; ;) {
      let at = start;
      while (at < length && stops[bytes[at]!] === 0) at++;
      if (at >= length || bytes[at] !== simpleDelimiter || bytes[start] === quote || nullInitials[bytes[start]!])
        return start;
      fields.add(start, at);
      start = at + 1;
    }
  }

  /** Adds a field, and returns where the delimiter or line end after it is. */
  private scanPlain(bytes: Uint8Array, start: number): number {
    const { stops, fields } = this;
    const { length } = bytes;
    let at = start;
    let escaped = false;
    for (; ; at++) {
      while (at < length && stops[bytes[at]!] === 0) at++;
      if (at >= length) return UNFINISHED;
      if (bytes[at] === this.escape) {
        escaped = true;
        at++;
      } else if (this.endsField(bytes, at)) break;
    }
    let end = at;
    if (this.format.padded) while (end > start && bytes[end - 1] === SPACE) end--;
    if (end - start <= this.longestNull && this.spellsNull(bytes, start, end)) fields.addNull();
    else this.addField(start, end, escaped, NONE);
    return at;
  }

  private scanQuoted(bytes: Uint8Array, start: number): number {
    const { quote, escape } = this;
    let escaped = false;
    let end = start;
    for (; ; end++) {
      if (end + 1 >= bytes.length) return UNFINISHED;
      const byte = bytes[end];
      if (byte === escape || (byte === quote && bytes[end + 1] === quote)) {
        escaped = true;
        end++;
      } else if (byte === quote) break;
      else if (byte === LF) this.quotedLines++;
    }
    let at = end + 1;
    while (bytes[at] === SPACE && this.delimiter[0] !== SPACE) at++;
    if (at >= bytes.length || !this.endsField(bytes, at)) {
      if (at + Math.max(this.delimiter.length, this.lineEnd?.length ?? 1) > bytes.length) return UNFINISHED;
      this.fail(`field ${this.fields.count + 1} goes on after its closing quote`);
    }
    if (end === start && this.format.quotedEmptyIsNull) this.fields.addNull();
    else this.addField(start, end, escaped, quote);
    return at;
  }

  private addField(start: number, end: number, escaped: boolean, quote: number): void {
    if (escaped) this.escapedFields.push([this.fields.count, quote]);
    this.fields.add(start, end);
  }

  private spellsNull(bytes: Uint8Array, start: number, end: number): boolean {
    for (const word of this.nulls) if (word.length === end - start && startsWith(bytes, start, word)) return true;
    return false;
  }

  private endsField(bytes: Uint8Array, at: number): boolean {
    return startsWith(bytes, at, this.delimiter) || this.lineEndAt(bytes, at) > 0;
  }

  /** Its length, or 0 if there is none. */
  private lineEndAt(bytes: Uint8Array, at: number): number {
    if (this.lineEnd) return startsWith(bytes, at, this.lineEnd) ? this.lineEnd.length : 0;
    if (bytes[at] === CR) return bytes[at + 1] === LF ? 2 : 1;
    return bytes[at] === LF ? 1 : 0;
  }

  private unescape(field: number, quote: number): void {
    const { bytes, starts, ends } = this.fields;
    let to = starts[field]!;
    for (let from = to; from < ends[field]!; from++) {
      const byte = bytes[from]!;
      if (byte === this.escape || byte === quote) from++;
      bytes[to++] = (byte === this.escape ? ESCAPED[String.fromCharCode(bytes[from]!)] : undefined) ?? bytes[from]!;
    }
    ends[field] = to;
  }

  private fail(problem: string): never {
    throw new MyriadError('badValue', `${this.name}: line ${this.line}: ${problem}`);
  }
}
