import { BinaryRowWriter, ownWireType } from '../../mysql/binary-rows.js';
import { TextRowWriter } from '../../mysql/text-rows.js';
import { decline } from '../../sql/errors.js';
import { findCharset } from '../../sql/text/charset.js';
import { spellerFor } from '../../sql/values/spell.js';
import { Text } from '../../sql/values/text.js';
import type { ExplainPrefix } from '../../sql/variables/explain.js';
import type { Version } from '../../store/version.js';
import type { ResultColumn } from '../client.js';
import type { ResultEncoding } from '../compile/result-output.js';
import type { SliceProfile } from '../leader/run-plan.js';
import type { PhysicalPlan, SliceId } from '../plan/physical.js';
import { actualsOf } from './actuals.js';
import { type Degree, operatorsOf } from './operators.js';
import { type ExplainFormat, explainColumns, explainRows } from './print.js';

const FORMATS: Record<string, ExplainFormat | undefined> = { TRADITIONAL: 'table', TREE: 'tree', JSON: 'json' };

/** The answer to an EXPLAIN. */
export class Explanation {
  readonly analyze: boolean;
  readonly columns: readonly ResultColumn[];
  private readonly format: ExplainFormat;

  constructor({ analyze, format = analyze ? 'TREE' : 'TRADITIONAL' }: ExplainPrefix) {
    this.analyze = analyze;
    this.format = FORMATS[format] ?? decline(`EXPLAIN has no format ${format}`);
    if (analyze && this.format === 'table') decline('EXPLAIN ANALYZE has the formats TREE and JSON');
    this.columns = explainColumns(this.format);
  }

  packets(
    plan: PhysicalPlan,
    version: Version,
    degree: Degree,
    profiles: ReadonlyMap<SliceId, SliceProfile>,
    { charset, rows: format }: ResultEncoding,
  ): Uint8Array {
    const { columns } = this;
    const writer =
      format.protocol === 'binary'
        ? new BinaryRowWriter(columns.map(({ type }) => ownWireType(type)))
        : new TextRowWriter();
    for (const row of explainRows(this.format, operatorsOf(plan, version, degree), (operator) =>
      actualsOf(operator, plan, profiles),
    )) {
      writer.beginRow();
      for (const [i, cell] of row.entries()) {
        if (cell === null) writer.null();
        else if (typeof cell === 'number') writer.number(cell, spellerFor(columns[i]!.type));
        else writer.convertedText(Text.of(Buffer.from(cell)), findCharset(charset)!);
      }
      writer.endRow();
    }
    return writer.take();
  }
}
