import type { Fields } from '../rows/fields.js';

/** A file of rows, which can be read again and again. */
export interface TableFile {
  readonly path: string;
  /** Of the fields of each record. Null for one that has no name and that must be empty. */
  readonly names: readonly (string | null)[];
  /** False if the names are made up, so that fields go to columns by position. */
  readonly named: boolean;
  /** If the file declares types. Its values are then spelled as the server prints them. */
  readonly types?: readonly string[];
  readonly delimiter?: string;
  /** What the user should know about how it is read. */
  readonly notes: readonly string[];
  /** With `sample`, only its first megabyte or so. */
  read(onRecord: (fields: Fields) => void, options: ReadOptions): Promise<void>;
}

export interface ReadOptions {
  readonly sample?: boolean;
  readonly onFraction?: (fraction: number) => void;
}
