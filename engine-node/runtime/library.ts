/** Everything that generated code can name, apart from its task and its parameters. */
import { decline } from '../../sql/errors.js';
import '../../sql/functions/aggregates.js';
import { collationNamed } from '../../sql/functions/collations.js';
import { operationNamed } from '../../sql/functions/operation.js';
import '../../sql/functions/registry.js';
import { findCharset } from '../../sql/text/charset.js';
import { addExact, type Exact } from '../../sql/values/exact.js';
import { spellerFor } from '../../sql/values/spell.js';
import { Text } from '../../sql/values/text.js';
import { BinaryRowWriter } from '../../mysql/binary-rows.js';
import { TextRowWriter } from '../../mysql/text-rows.js';
import { ChunkWriter } from './chunk-writer.js';
import { ranksOf } from './dictionary-ranks.js';
import { GroupTable } from './group-table.js';
import { CodeFilter, KeyFilter, LikeCandidates, RangeFilter } from './kernel-filters.js';
import { Sorter } from './sorter.js';
import { StringSet } from './string-set.js';
import { WindowRows } from './window-rows.js';

const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);

/** An integer that fits 32 bits folds to itself, so equal values fold alike whatever their forms. */
function foldExact(value: Exact): number {
  if (typeof value === 'number') return value ^ Math.imul(value / 2 ** 32, 0x2c1b3c6d);
  return Number(BigInt.asIntN(32, value % 4294967291n));
}

function foldDouble(value: number): number {
  // Adding zero turns -0 into 0.
  double[0] = value + 0;
  return doubleWords[0]! ^ Math.imul(doubleWords[1]!, 0x2c1b3c6d);
}

function finiteSum(sum: number): number {
  return Number.isFinite(sum) ? sum : decline('a sum of floating-point numbers overflows');
}

export const LIBRARY = {
  BinaryRowWriter,
  ChunkWriter,
  CodeFilter,
  GroupTable,
  KeyFilter,
  LikeCandidates,
  RangeFilter,
  NO_TEXT: new Text(),
  Sorter,
  StringSet,
  Text,
  TextRowWriter,
  WindowRows,
  addExact,
  collationNamed,
  findCharset,
  finiteSum,
  foldDouble,
  foldExact,
  operationNamed,
  ranksOf,
  spellerFor,
};
