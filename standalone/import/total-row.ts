import { MyriadError } from '../../sql/errors.js';
import { Fields } from '../rows/fields.js';

const LABEL = /^(?:(?:grand )?totals?|sum|summe|gesamt|totale):?$/i;
const LONGEST_LABEL = 12;
const INITIALS = new Set(Buffer.from('GSTgst'));

function isLabelled(fields: Fields): boolean {
  const start = fields.starts[0]!;
  return fields.ends[0]! - start <= LONGEST_LABEL && INITIALS.has(fields.bytes[start]!) && LABEL.test(fields.text(0));
}

function copyOf(fields: Fields): Fields {
  const { bytes, starts, ends, count, line } = fields;
  const values = starts.slice(0, count).map((start, i) => (fields.isNull(i) ? null : bytes.subarray(start, ends[i])));
  return Object.assign(new Fields().fill(values), { line });
}

/** Passes records on, except a last one that alone is labelled as a total: loaded, it would double every sum. */
export class TotalRowFilter {
  private held: Fields | undefined;
  private hasSeenLabel = false;

  constructor(private readonly onRecord: (fields: Fields) => void) {}

  push(fields: Fields): void {
    if (this.held) this.onRecord(this.held);
    this.held = undefined;
    if (this.hasSeenLabel || fields.count === 1 || !isLabelled(fields)) return this.onRecord(fields);
    [this.held, this.hasSeenLabel] = [copyOf(fields), true];
  }

  finish(path: string, choice: 'skip' | 'keep' | undefined): void {
    if (!this.held || choice === 'skip') return;
    if (choice === 'keep') return this.onRecord(this.held);
    const problem = 'the last row looks like the total of the others: give --total-row skip or keep';
    throw new MyriadError('badValue', `${path}: line ${this.held.line}: ${problem}`);
  }
}
