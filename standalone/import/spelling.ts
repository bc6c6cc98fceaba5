import { MyriadError } from '../../sql/errors.js';
import { quoteValue } from '../rows/fields.js';
import type { ColumnProfile, Sighting } from './column-profile.js';
import type { DateOrder } from './dates.js';
import type { DecimalMark } from './numbers.js';

/** How a column writes its values. While one is not known, a value that depends on it is not read. */
export interface Spelling {
  readonly mark?: DecimalMark;
  readonly order?: DateOrder;
  readonly shortYears: boolean;
}

export interface SpellingChoices {
  readonly decimalMark?: DecimalMark;
  readonly dateOrder?: DateOrder;
}

/** What only the user can settle. */
export class Ambiguity extends MyriadError {
  constructor({ place, text }: Sighting, problem: string) {
    super('badValue', `${place}: ${quoteValue(text)} ${problem}`);
  }
}

function agreed<T>(evidence: readonly (T | undefined)[]): T | undefined {
  const [only, other] = new Set(evidence.filter((each) => each !== undefined));
  return other === undefined ? only : undefined;
}

function markShownBy({ numbers }: ColumnProfile): DecimalMark | undefined {
  return agreed([...numbers.keys()]);
}

function markOf(profile: ColumnProfile, all: readonly ColumnProfile[], semicolons: boolean): DecimalMark | undefined {
  const { ambiguousNumber } = profile;
  if (!ambiguousNumber || profile.numbers.size < 2) return markShownBy(profile);
  const marks = all.map(markShownBy);
  const others = agreed(marks);
  // 1.234 means a thousand and more only where semicolons or other columns suggest a decimal comma.
  if (ambiguousNumber.text.includes('.') && !semicolons) {
    if (!marks.includes('comma')) return 'point';
  } else if (others) return others;
  throw new Ambiguity(ambiguousNumber, 'may have a decimal mark or a thousands mark: give --decimal point or comma');
}

function orderOf({ dates }: ColumnProfile, all: readonly ColumnProfile[]): DateOrder | undefined {
  if (dates?.shortYear) {
    const problem = 'has a two-digit year: give --date-order dmy or mdy to read it as one of 1970 to 2069';
    throw new Ambiguity(dates.shortYear, problem);
  }
  if (!dates?.unordered) return undefined;
  const order = dates.order ?? agreed(all.map((other) => other.dates?.order));
  if (order) return order;
  throw new Ambiguity(dates.unordered, 'may have its day or its month first: give --date-order dmy or mdy');
}

/** The user's word goes first, then the column's own values, then those of the other columns. */
export function spellingOf(
  profile: ColumnProfile,
  all: readonly ColumnProfile[],
  { decimalMark, dateOrder }: SpellingChoices,
  semicolons: boolean,
): Spelling {
  return {
    mark: decimalMark ?? markOf(profile, all, semicolons),
    order: dateOrder ?? orderOf(profile, all),
    shortYears: dateOrder !== undefined,
  };
}
