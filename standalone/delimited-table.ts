import { MyriadError } from '../sql/errors.js';
import type { TableSchema } from '../sql/schema.js';
import type { ObjectDirectory } from '../store/object-directory.js';
import type { Store } from '../store/store.js';
import type { TableVersion } from '../store/version.js';
import { type RowWriter, TableWriter } from '../store/write/table-writer.js';
import { fieldLoader, type FieldLoader } from './delimited-field.js';

const [NEWLINE, CARRIAGE_RETURN, BAR] = [0x0a, 0x0d, 0x7c];
const LONGEST_QUOTE = 40;

/**
 * Replaces a table with lines of UTF-8 whose fields are separated, and optionally ended, by `|`. A bad line leaves
 * the store as it was. `onRows` hears how many rows have been read so far.
 */
export function loadDelimitedTable(
  store: Store,
  schema: TableSchema,
  chunks: AsyncIterable<Uint8Array>,
  onRows?: (rows: number) => void,
): Promise<void> {
  return store.replaceTable((objects) => writeDelimitedTable(objects, schema, chunks, onRows));
}

/** The part of a load that needs no `Store`, and so can run on another thread. */
export async function writeDelimitedTable(
  objects: ObjectDirectory,
  schema: TableSchema,
  chunks: AsyncIterable<Uint8Array>,
  onRows?: (rows: number) => void,
): Promise<TableVersion> {
  const table = new TableWriter(schema, objects);
  const run = table.startRun();
  const loader = new LineLoader(schema, run);
  for await (const lines of wholeLines(chunks)) {
    loader.load(new Uint8Array(lines.buffer, lines.byteOffset, lines.length));
    onRows?.(loader.lines);
  }
  return table.finish(run.finish());
}

/** The same bytes in blocks that each end with a newline. */
async function* wholeLines(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let unfinished: Uint8Array[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const firstEnd = chunk.indexOf(NEWLINE) + 1;
      yield Buffer.concat([...unfinished, chunk.subarray(0, firstEnd)]);
      yield chunk.subarray(firstEnd, end);
      unfinished = [];
    }
    // A copy, since the producer may reuse its buffer.
    if (end < chunk.length) unfinished.push(new Uint8Array(chunk.subarray(end)));
  }
  if (unfinished.length > 0) yield Buffer.concat([...unfinished, Uint8Array.of(NEWLINE)]);
}

class LineLoader {
  lines = 0;
  private readonly fields: readonly FieldLoader[];

  constructor(
    private readonly schema: TableSchema,
    private readonly run: RowWriter,
  ) {
    this.fields = schema.columns.map((column, position) => fieldLoader(column, run.columns[position]!));
  }

  load(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length;) at = this.loadLine(bytes, at);
  }

  /** Returns where the next line starts. */
  private loadLine(bytes: Uint8Array, lineStart: number): number {
    const { fields } = this;
    this.lines++;
    let at = lineStart;
    let endedLine = false;
    for (let position = 0; position < fields.length; position++) {
      if (endedLine) this.fail(position, 'the line ends before this field');
      const start = at;
      let byte = bytes[at]!;
      while (byte !== BAR && byte !== NEWLINE) byte = bytes[++at]!;
      endedLine = byte === NEWLINE;
      const end = endedLine && at > start && bytes[at - 1] === CARRIAGE_RETURN ? at - 1 : at;
      if (!fields[position]!(bytes, start, end)) this.failOnValue(position, bytes.subarray(start, end));
      at++;
    }
    if (!endedLine) {
      if (bytes[at] === CARRIAGE_RETURN) at++;
      if (bytes[at++] !== NEWLINE) this.fail(fields.length, `the table has only ${fields.length} columns`);
    }
    this.run.endRow();
    return at;
  }

  private failOnValue(position: number, field: Uint8Array): never {
    const { declaredType, nullable } = this.schema.columns[position]!;
    const quote = Buffer.from(field.subarray(0, LONGEST_QUOTE)).toString() + (field.length > LONGEST_QUOTE ? '…' : '');
    this.fail(position, `'${quote}' is not a value of ${declaredType}${nullable ? '' : ' NOT NULL'}`);
  }

  private fail(position: number, problem: string): never {
    const name = this.schema.columns[position]?.name;
    const column = `column ${position + 1}${name === undefined ? '' : ` (${name})`}`;
    throw new MyriadError('badValue', `${this.schema.name}: line ${this.lines}, ${column}: ${problem}`);
  }
}
