import { MyriadError } from '../../sql/errors.js';
import type { TableName } from '../../sql/schema.js';
import type { ObjectDirectory } from '../../store/object-directory.js';
import type { Store } from '../../store/store.js';
import { liveRowsOf, type TableVersion } from '../../store/version.js';
import { type RowWriter, TableWriter } from '../../store/write/table-writer.js';
import { checkWritable } from '../catalog/catalog.js';
import { Contents } from '../catalog/contents.js';
import type { ColumnDefinition } from '../define/column-definition.js';
import { checkName, DEFAULT_COLLATION, type OwnedTable, ownedTable } from '../define/owned-table.js';
import { fieldLoader } from '../rows/field-loader.js';
import { type FieldTarget, loadRecord, Misfit } from '../rows/record-loader.js';
import { Ambiguity, type SpellingChoices } from './spelling.js';
import type { TableFile } from './table-file.js';
import { columnsOfFile, type PlannedColumn, TablePlan } from './table-plan.js';
import { openTextFile, type TextChoices } from './text-file.js';
import { writtenValueLoader } from './written-values.js';

export interface LoadRequest extends TextChoices, SpellingChoices {
  readonly table: TableName;
  readonly paths: readonly string[];
  /** Without it, the table must not exist. */
  readonly existing?: 'append' | 'replace';
  readonly types: readonly ColumnDefinition[];
  readonly primaryKey: readonly string[];
  /** It starts again from 0 if the first rows led to a wrong guess. */
  onFraction?(fraction: number): void;
}

export interface Loaded {
  readonly schema: OwnedTable;
  readonly rows: number;
  readonly notes: readonly string[];
}

async function openFile(path: string, choices: TextChoices): Promise<TableFile> {
  if (!/\.(?:parquet|parq|pq)$/i.test(path)) return openTextFile(path, choices);
  return (await import('./parquet-file.js')).openParquetFile(path);
}

/** Types come from the first rows. Only if a later row disagrees are the files surveyed whole, and read again. */
class Load {
  private isSurveyed = false;

  constructor(
    private readonly request: LoadRequest,
    private readonly files: readonly TableFile[],
    private readonly plan: TablePlan,
    private readonly schemaOf: (planned: readonly PlannedColumn[]) => OwnedTable,
  ) {}

  async run(store: Store, kind: 'append' | 'replaceTable'): Promise<Loaded> {
    for (const [i, file] of this.files.entries()) {
      await this.plan.survey(file, this.isSurveyed ? this.progressOf(i) : { sample: true });
    }
    try {
      const planned = this.plan.columns(this.files);
      return await store.withStaging(async (staging) => {
        const staged = await this.write(planned, staging);
        await store.apply([{ kind, staged }], staging);
        const notes = [...this.files.flatMap((file) => file.notes), ...planned.flatMap(({ note }) => note ?? [])];
        return { schema: staged.schema, rows: liveRowsOf(staged), notes };
      });
    } catch (thrown) {
      if (this.isSurveyed || !(thrown instanceof Misfit || thrown instanceof Ambiguity)) throw thrown;
      this.isSurveyed = true;
      return this.run(store, kind);
    }
  }

  private progressOf(file: number) {
    return { onFraction: (fraction: number) => this.request.onFraction?.((file + fraction) / this.files.length) };
  }

  private async write(planned: readonly PlannedColumn[], staging: ObjectDirectory): Promise<TableVersion> {
    const schema = this.schemaOf(planned);
    const table = new TableWriter(schema, staging);
    const run = table.startRun();
    for (const [i, file] of this.files.entries()) {
      const targets = this.targetsOf(file, schema, planned, run);
      const place = `${file.path}: ${file.types ? 'row' : 'line'}`;
      await file.read((fields) => {
        loadRecord(place, file.names.length, targets, fields);
        run.endRow();
      }, this.progressOf(i));
    }
    return table.finish(run.finish());
  }

  private targetsOf(
    file: TableFile,
    schema: OwnedTable,
    planned: readonly PlannedColumn[],
    run: RowWriter,
  ): FieldTarget[] {
    return this.plan.fieldsIn(file).map((field, position) => {
      const { spelling, guessed, isUnseen } = planned[position]!;
      const [column, sink] = [schema.columns[position]!, run.columns[position]!];
      const load = file.types ? fieldLoader(column, sink) : writtenValueLoader(column, sink, spelling, guessed);
      return { field, column, sink, load: isUnseen ? () => false : load };
    });
  }
}

/** Loads files into one table, as one transaction. */
export async function loadFiles(store: Store, request: LoadRequest): Promise<Loaded> {
  const { table, existing, types, primaryKey } = request;
  checkWritable(checkName('database', table.database));
  const contents = new Contents(await store.latest());
  const current = contents.find({ ...table, name: checkName('table', table.name) })?.schema;
  if (current && !existing) {
    throw new MyriadError(
      'tableExists',
      `the table ${table.database}.${table.name} exists: give --append or --replace`,
    );
  }
  const files: TableFile[] = [];
  for (const path of request.paths) files.push(await openFile(path, request));
  const collation = contents.findDatabase(table.database)?.collation ?? DEFAULT_COLLATION;
  if (current && existing === 'append') {
    return new Load(request, files, new TablePlan(current.columns, collation, request), () => current).run(
      store,
      'append',
    );
  }
  const key = [...primaryKey, ...types.flatMap(({ name, isKey }) => (isKey ? [name] : []))];
  const plan = new TablePlan(columnsOfFile(files[0]!, types, collation), collation, request);
  const schemaOf = (planned: readonly PlannedColumn[]): OwnedTable =>
    ownedTable({ ...table, collation, columns: planned.map(({ column }) => column) }, key);
  return new Load(request, files, plan, schemaOf).run(store, 'replaceTable');
}
