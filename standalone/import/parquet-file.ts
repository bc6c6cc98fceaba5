import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { Fields } from '../rows/fields.js';
import { cannotRead } from './file-chunks.js';
import { parquetColumn } from './parquet-values.js';
import type { TableFile } from './table-file.js';

/** It is read one row group at a time. */
export async function openParquetFile(path: string): Promise<TableFile> {
  const fail = (thrown: unknown): never => {
    throw cannotRead(path, thrown);
  };
  const file = await asyncBufferFromFile(path).catch(fail);
  const declared = await parquetMetadataAsync(file, { geoparquet: false }).catch(fail);
  const elements = parquetSchema(declared).children.map(({ element }) => element);
  const columns = elements.map((element) => parquetColumn(path, element));
  // The library would round decimals to doubles and times to milliseconds, so it is told of physical types only.
  const schema = declared.schema.map(({ logical_type, converted_type, ...physical }) => physical);
  const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };
  const source = { file, metadata: { ...declared, schema }, compressors, parsers, utf8: false };

  const spell = (value: unknown, field: number): Uint8Array | null => {
    if (value === null || value === undefined) return null;
    const spelled = columns[field]!.spell(value as never);
    return typeof spelled === 'string' ? Buffer.from(spelled) : spelled;
  };
  return {
    path,
    names: elements.map(({ name }) => name),
    named: true,
    types: columns.map(({ declaredType }) => declaredType),
    notes: [],
    async read(onRecord, { onFraction }) {
      const fields = new Fields();
      for (const { num_rows } of declared.row_groups) {
        let rows: unknown[][] = [];
        const range = { rowStart: fields.line, rowEnd: fields.line + Number(num_rows) };
        await parquetRead({ ...source, ...range, onComplete: (read: unknown[][]) => (rows = read) }).catch(fail);
        for (const row of rows) onRecord(fields.fill(row.map(spell)));
        onFraction?.(fields.line / Number(declared.num_rows));
      }
    },
  };
}
