import type { SchemaElement } from 'hyparquet';
import { decline } from '../../sql/errors.js';
import { spellScaled } from '../write/stored-number.js';
import { spellInstant } from './dates.js';

/** A Parquet column's SQL type, and how its physical values are printed. */
export interface ParquetColumn {
  readonly declaredType: string;
  spell(value: never): string | Uint8Array;
}

const UNIT_DIGITS: Readonly<Record<string, number>> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const MS_PER_DAY = 86_400_000;
const TEXTS = ['UTF8', 'STRING', 'ENUM', 'JSON'];

function unscaled(value: number | bigint | Uint8Array): bigint {
  if (typeof value !== 'object') return BigInt(value);
  return BigInt.asIntN(value.length * 8, BigInt(`0x0${Buffer.from(value).toString('hex')}`));
}

/** Nanoseconds are printed too, so that a value that has some is refused and not rounded. */
function instant(value: number | bigint, digits: number): string {
  const unit = 10n ** BigInt(digits);
  const fraction = ((BigInt(value) % unit) + unit) % unit;
  const seconds = spellInstant(Number((BigInt(value) - fraction) / unit) * 1000);
  return seconds ? `${seconds}.${String(fraction).padStart(digits, '0')}` : String(value);
}

function temporal(name: 'datetime' | 'time', digits: number): ParquetColumn {
  const from = name === 'time' ? 'YYYY-MM-DD '.length : 0;
  const spell = (value: number | bigint): string => instant(value, digits).slice(from);
  return { declaredType: `${name}(${Math.min(digits, 6)})`, spell };
}

function integer(bits: number, unsigned: boolean): ParquetColumn {
  const declaredType = `${bits === 64 ? 'bigint' : 'int'}${unsigned ? ' unsigned' : ''}`;
  return {
    declaredType,
    spell: (value: number | bigint) => String(unsigned ? BigInt.asUintN(bits, BigInt(value)) : value),
  };
}

function uuid(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function parquetColumn(path: string, element: SchemaElement): ParquetColumn {
  const { name, type, logical_type: logical, converted_type: converted = '' } = element;
  const [oldKind, oldUnit = ''] = converted.split('_');
  const kind = logical?.type ?? oldKind;
  const refuse = (what: string): never => decline(`${path}: column ${name} is ${what}, which SQL has no type for`);
  if (element.num_children || element.repetition_type === 'REPEATED') refuse('nested');
  if (type === 'INT96') return temporal('datetime', UNIT_DIGITS.NANOS!);
  if (TEXTS.includes(kind!)) return { declaredType: 'longtext', spell: (bytes: Uint8Array) => bytes };
  switch (kind) {
    case 'DECIMAL': {
      const { precision, scale = 0 } = logical?.type === 'DECIMAL' ? logical : element;
      return { declaredType: `decimal(${precision},${scale})`, spell: (value) => spellScaled(unscaled(value), scale) };
    }
    case 'DATE':
      return {
        declaredType: 'date',
        spell: (days: number) => spellInstant(days * MS_PER_DAY)?.split(' ')[0] ?? `${days}`,
      };
    case 'TIME':
    case 'TIMESTAMP':
      return temporal(
        kind === 'TIME' ? 'time' : 'datetime',
        UNIT_DIGITS[logical && 'unit' in logical ? logical.unit : oldUnit]!,
      );
    case 'UUID':
      return { declaredType: 'char(36)', spell: uuid };
    case 'FLOAT16':
    case 'INTERVAL':
      return refuse(`of type ${kind}`);
  }
  if (type === 'INT32' || type === 'INT64') {
    return integer(type === 'INT64' ? 64 : 32, logical?.type === 'INTEGER' ? !logical.isSigned : kind === 'UINT');
  }
  if (type === 'BOOLEAN') return { declaredType: 'tinyint(1)', spell: (value: boolean) => (value ? '1' : '0') };
  if (type === 'FLOAT' || type === 'DOUBLE') return { declaredType: type.toLowerCase(), spell: String };
  return { declaredType: 'longblob', spell: (bytes: Uint8Array) => bytes };
}
