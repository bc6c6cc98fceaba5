import { createRequire } from 'node:module';
import { ByteCollation } from './byte-collation.js';
import { type StoredWeights, WeightTable } from './weight-table.js';
import { WeightedCollation } from './weighted-collation.js';

export interface CollationTraits {
  readonly name: string;
  readonly id: number;
  readonly charset: string;
  /** Trailing spaces do not count. */
  readonly padSpace: boolean;
}

/** Takes strings as UTF-8, whatever its character set; `binary` takes any bytes. No method allocates. */
export interface Collation extends CollationTraits {
  /** A `_bin` or binary collation. Its order is not always that of our bytes: in latin1, `€` comes before `é`. */
  readonly comparesCodes: boolean;
  /** Negative, zero or positive. */
  compare(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number): number;
  /** A well-mixed int32 that is equal whenever `compare` is 0. It is stored on disk. */
  hash(bytes: Uint8Array, start: number, end: number): number;
  /** A number from the first few characters, and not negative. Of two strings, one with a smaller number comes first. */
  prefix(bytes: Uint8Array, start: number, end: number): number;
  /** Where comparing may begin for strings that all start with these bytes, whatever follows in each. */
  boundary(bytes: Uint8Array, start: number, end: number): number;
  /** Whether LIKE takes one code point for the other. */
  alike(a: number, b: number): boolean;
}

/** Naming the files as types makes the compiler copy them to its output, while each is read only when first needed. */
interface WeightFiles {
  latin1_bin: typeof import('./weights/latin1_bin.json');
  latin1_general_ci: typeof import('./weights/latin1_general_ci.json');
  latin1_general_cs: typeof import('./weights/latin1_general_cs.json');
  latin1_swedish_ci: typeof import('./weights/latin1_swedish_ci.json');
  utf8mb4_0900_ai_ci: typeof import('./weights/utf8mb4_0900_ai_ci.json');
  utf8mb4_general_ci: typeof import('./weights/utf8mb4_general_ci.json');
  utf8mb4_uca1400_ai_ci: typeof import('./weights/utf8mb4_uca1400_ai_ci.json');
  utf8mb4_unicode_520_ci: typeof import('./weights/utf8mb4_unicode_520_ci.json');
  utf8mb4_unicode_ci: typeof import('./weights/utf8mb4_unicode_ci.json');
}

type Definition = readonly [id: number, padding: 'pad' | 'nopad', weights?: keyof WeightFiles];

const DEFINITIONS = new Map<string, Definition>([
  ['binary', [63, 'nopad']],
  ['ascii_bin', [65, 'pad']],
  ['ascii_nopad_bin', [1089, 'nopad']],
  ['ascii_general_ci', [11, 'pad', 'utf8mb4_general_ci']],
  ['ascii_general_nopad_ci', [1035, 'nopad', 'utf8mb4_general_ci']],
  ['latin1_bin', [47, 'pad', 'latin1_bin']],
  ['latin1_nopad_bin', [1071, 'nopad', 'latin1_bin']],
  ['latin1_general_ci', [48, 'pad', 'latin1_general_ci']],
  ['latin1_general_cs', [49, 'pad', 'latin1_general_cs']],
  ['latin1_swedish_ci', [8, 'pad', 'latin1_swedish_ci']],
  ['latin1_swedish_nopad_ci', [1032, 'nopad', 'latin1_swedish_ci']],
  ['utf8mb3_bin', [83, 'pad']],
  ['utf8mb3_nopad_bin', [1107, 'nopad']],
  ['utf8mb3_general_ci', [33, 'pad', 'utf8mb4_general_ci']],
  ['utf8mb3_general_nopad_ci', [1057, 'nopad', 'utf8mb4_general_ci']],
  ['utf8mb3_unicode_ci', [192, 'pad', 'utf8mb4_unicode_ci']],
  ['utf8mb3_unicode_nopad_ci', [1216, 'nopad', 'utf8mb4_unicode_ci']],
  ['utf8mb3_unicode_520_ci', [214, 'pad', 'utf8mb4_unicode_520_ci']],
  ['utf8mb3_uca1400_ai_ci', [2048, 'pad', 'utf8mb4_uca1400_ai_ci']],
  ['utf8mb4_bin', [46, 'pad']],
  ['utf8mb4_nopad_bin', [1070, 'nopad']],
  ['utf8mb4_general_ci', [45, 'pad', 'utf8mb4_general_ci']],
  ['utf8mb4_general_nopad_ci', [1069, 'nopad', 'utf8mb4_general_ci']],
  ['utf8mb4_unicode_ci', [224, 'pad', 'utf8mb4_unicode_ci']],
  ['utf8mb4_unicode_nopad_ci', [1248, 'nopad', 'utf8mb4_unicode_ci']],
  ['utf8mb4_unicode_520_ci', [246, 'pad', 'utf8mb4_unicode_520_ci']],
  ['utf8mb4_uca1400_ai_ci', [2304, 'pad', 'utf8mb4_uca1400_ai_ci']],
  ['utf8mb4_uca1400_nopad_ai_ci', [2308, 'nopad', 'utf8mb4_uca1400_ai_ci']],
  ['utf8mb4_0900_bin', [309, 'nopad']],
  ['utf8mb4_0900_ai_ci', [255, 'nopad', 'utf8mb4_0900_ai_ci']],
]);

export const COLLATION_NAMES: readonly string[] = [...DEFINITIONS.keys()];

const tables = new Map<string, WeightTable>();
const collations = new Map<string, Collation>();

function loadTable(file: keyof WeightFiles): WeightTable {
  let table = tables.get(file);
  if (!table) {
    const stored = createRequire(import.meta.url)(`./weights/${file}.json`) as StoredWeights;
    tables.set(file, (table = new WeightTable(stored)));
  }
  return table;
}

function create(name: string, [id, padding, weights]: Definition): Collation {
  const traits = { name, id, charset: name.split('_')[0]!, padSpace: padding === 'pad' };
  const collation = weights ? new WeightedCollation(traits, loadTable(weights)) : new ByteCollation(traits);
  collations.set(name, collation);
  return collation;
}

/** Undefined for a collation that we cannot match exactly. `utf8_` is `utf8mb3_`. */
export function findCollation(name: string): Collation | undefined {
  const canonical = collations.has(name) ? name : name.toLowerCase().replace(/^utf8_/, 'utf8mb3_');
  const definition = DEFINITIONS.get(canonical);
  return definition && (collations.get(canonical) ?? create(canonical, definition));
}
