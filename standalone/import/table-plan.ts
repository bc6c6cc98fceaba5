import { MyriadError } from '../../sql/errors.js';
import { type ColumnDefinition, columnOf } from '../define/column-definition.js';
import { checkDistinct, findColumn, type OwnedColumn } from '../define/owned-table.js';
import { quoteValue } from '../rows/fields.js';
import { checkWidth } from '../rows/record-loader.js';
import { ColumnProfile } from './column-profile.js';
import { type Spelling, type SpellingChoices, spellingOf } from './spelling.js';
import type { ReadOptions, TableFile } from './table-file.js';

export interface PlannedColumn {
  readonly column: OwnedColumn;
  readonly spelling: Spelling;
  readonly guessed: boolean;
  /** Guessed from no values at all. */
  readonly isUnseen: boolean;
  readonly note: string | undefined;
}

function fail(file: TableFile, problem: string): never {
  throw new MyriadError('badValue', `${file.path}: ${problem}`);
}

/** The columns that a table gets from a file. Without a header, the given ones name its fields in order. */
export function columnsOfFile(
  file: TableFile,
  given: readonly ColumnDefinition[],
  collation: string,
): (OwnedColumn | string)[] {
  const names = file.names.flatMap((name, field) => (file.named ? name : (given[field]?.name ?? name)) ?? []);
  const stranger = given.find(
    ({ name }) =>
      findColumn(
        names.map((each) => ({ name: each })),
        name,
      ) < 0,
  );
  if (stranger) fail(file, `it has no column '${stranger.name}', only ${names.join(', ')}`);
  return names.map((name, field) => {
    const declaredType = file.types?.[field];
    const declared = declaredType === undefined ? undefined : { name, declaredType, nullable: true, invisible: false };
    const definition = given[findColumn(given, name)] ?? declared;
    return definition ? columnOf(definition, collation) : name;
  });
}

/** Works out the types and spellings of a table's columns from the values in its files. */
export class TablePlan {
  private readonly names: readonly { name: string }[];
  private readonly profiles: readonly ColumnProfile[];

  /** A name stands for a column whose type is to be guessed. */
  constructor(
    private readonly wanted: readonly (OwnedColumn | string)[],
    private readonly collation: string,
    private readonly choices: SpellingChoices,
  ) {
    this.names = wanted.map((column) => (typeof column === 'string' ? { name: column } : column));
    this.profiles = wanted.map(
      (column) => new ColumnProfile(typeof column === 'string' ? undefined : column.type!, choices.decimalMark),
    );
  }

  /** For each column, the file's field. Fields go by name, in any order, if the file has names. */
  fieldsIn(file: TableFile): number[] {
    const names = file.names.filter((name) => name !== null);
    try {
      checkDistinct(names);
    } catch (thrown) {
      fail(file, (thrown as Error).message);
    }
    const fields = file.names.map((name) => ({ name: name ?? '' }));
    const found = this.names.map(({ name }, position) => (file.named ? findColumn(fields, name) : position));
    if (names.length === found.length && !found.includes(-1)) return found;
    return fail(
      file,
      `it has the columns ${names.join(', ')}, but the table has ${this.names.map(({ name }) => name).join(', ')}`,
    );
  }

  async survey(file: TableFile, options: ReadOptions): Promise<void> {
    const fields = this.fieldsIn(file);
    if (file.types && this.wanted.every((column) => typeof column !== 'string')) return;
    const place = `${file.path}: line`;
    await file.read((record) => {
      checkWidth(place, file.names.length, record);
      for (let i = 0; i < fields.length; i++) this.profiles[i]!.observe(file.path, record, fields[i]!);
    }, options);
  }

  /** Throws an `Ambiguity` if what has been surveyed can be read in two ways. */
  columns(files: readonly TableFile[]): PlannedColumn[] {
    const semicolons = files.some(({ delimiter }) => delimiter === ';');
    return this.wanted.map((wanted, position) => {
      const profile = this.profiles[position]!;
      const spelling = spellingOf(profile, this.profiles, this.choices, semicolons);
      if (typeof wanted !== 'string')
        return { column: wanted, spelling, guessed: false, isUnseen: false, note: undefined };
      const definition = {
        name: wanted,
        declaredType: profile.declaredType(spelling.mark),
        nullable: true,
        invisible: false,
      };
      const { spoiler, isEmpty } = profile;
      const note =
        spoiler && `${spoiler.place}: ${quoteValue(spoiler.text)} makes the column ${wanted} text (see --types)`;
      return { column: columnOf(definition, this.collation), spelling, guessed: true, isUnseen: isEmpty, note };
    });
  }
}
