import { PayloadReader } from '../../mysql/payload.js';
import type { TableName } from '../../sql/schema.js';
import { tableKey } from '../../store/version.js';
import { Inexact } from './events.js';

/** How a column is laid out in row events. */
export interface LoggedColumn {
  readonly format: Format;
  /** The size of the length before each value, or 0 if all have `size` bytes. */
  readonly prefix: number;
  /** With a prefix, the most that a `char` can have. */
  readonly size: number;
  /** Of a decimal or a time. */
  readonly scale?: number;
  readonly precision?: number;
}

export type Format =
  | 'integer'
  | 'float'
  | 'decimal'
  | 'year'
  | 'date'
  | 'datetime'
  | 'timestamp'
  | 'time'
  | 'bit'
  | 'enum'
  | 'char'
  | 'bytes'
  | 'json'
  | 'opaque';

export const TABLE_ID_BYTES = 6;

const INTEGER_SIZES: Readonly<Record<number, number>> = { 1: 1, 2: 2, 9: 3, 3: 4, 8: 8 };
const [ENUM, SET] = [247, 248];

/** Names the table of the row events that follow. Names, signs and labels of columns come from the catalog instead. */
export class TableMap implements TableName {
  readonly database: string;
  readonly name: string;
  /** Its `tableKey`. */
  readonly key: string;
  private readonly columnsAt: number;

  constructor(readonly body: Buffer) {
    const reader = new PayloadReader(body, TABLE_ID_BYTES + 2);
    const name = (): string =>
      reader
        .bytes(reader.integer(1) + 1)
        .toString()
        .slice(0, -1);
    this.database = name();
    this.name = name();
    this.key = tableKey(this);
    this.columnsAt = reader.at;
  }

  columns(): LoggedColumn[] {
    const reader = new PayloadReader(this.body, this.columnsAt);
    const types = reader.lengthEncodedBytes();
    const metadata = new PayloadReader(reader.lengthEncodedBytes());
    return [...types].map((type) => readColumn(type, () => metadata.integer(1)));
  }
}

/** Nine digits take four bytes, and the rest a byte for every two or so. */
export function bytesOfDigits(digits: number): number {
  return Math.floor(digits / 9) * 4 + Math.ceil((digits % 9) / 2);
}

function readColumn(type: number, next: () => number): LoggedColumn {
  const fixed = (format: Format, size: number): LoggedColumn => ({ format, prefix: 0, size });
  const upTo = (format: Format, size: number): LoggedColumn => ({ format, prefix: size > 255 ? 2 : 1, size });
  const large = (format: Format): LoggedColumn => ({ format, prefix: next(), size: 0 });
  const fractional = (format: Format, size: number): LoggedColumn => {
    const scale = next();
    return { ...fixed(format, size + Math.ceil(scale / 2)), scale };
  };
  if (type in INTEGER_SIZES) return fixed('integer', INTEGER_SIZES[type]!);
  switch (type) {
    case 4:
    case 5:
      return fixed('float', next());
    case 10:
    case 14:
      return fixed('date', 3);
    case 13:
      return fixed('year', 1);
    case 15:
      return upTo('bytes', next() + 256 * next());
    case 16:
      return fixed('bit', Math.sign(next()) + next());
    case 17:
      return fractional('timestamp', 4);
    case 18:
      return fractional('datetime', 5);
    case 19:
      return fractional('time', 3);
    case 141: // MariaDB's compressed VARCHAR
      return upTo('opaque', next() + 256 * next());
    case 140: // MariaDB's compressed BLOB
    case 242: // VECTOR
    case 255: // GEOMETRY
      return large('opaque');
    case 245:
      return large('json');
    case 246: {
      const [precision, scale] = [next(), next()];
      return { ...fixed('decimal', bytesOfDigits(precision - scale) + bytesOfDigits(scale)), precision, scale };
    }
    case 252:
      return large('bytes');
    case 254: {
      // The first byte is the real type, but for two bits that hold the top of a long CHAR's size, inverted.
      const [real, size] = [next(), next()];
      return real === ENUM || real === SET ? fixed('enum', size) : upTo('char', size + ((~real & 0x30) << 4));
    }
    default:
      throw new Inexact(`it has a column in a storage format that cannot be read from the binlog (type ${type})`);
  }
}
