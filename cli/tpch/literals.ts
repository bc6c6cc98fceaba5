import { FIRST_COUNTRY_CODE, NATIONS } from './domains.js';
import { Random, range } from './random.js';

const BRANDS = range(1, 5).flatMap((manufacturer) => range(1, 5).map((brand) => `Brand#${manufacturer}${brand}`));
const NATION_NAMES = NATIONS.map(({ name }) => name);
const COUNTRY_CODES = NATIONS.map((_, key) => String(FIRST_COUNTRY_CODE + key));

/**
 * The substitution parameters of one query. Each method takes the value that the specification validates with, and
 * returns it when there is no seed; with a seed it draws a value by the specification's rule.
 */
export class Literals {
  private readonly random: Random | undefined;

  constructor(seed: number | undefined, queryNumber: number) {
    this.random = seed === undefined ? undefined : new Random(seed, queryNumber);
  }

  oneOf<T>(validation: T, choices: readonly T[]): T {
    return this.random?.pick(choices) ?? validation;
  }

  distinct<T>(validation: T[], choices: readonly T[]): T[] {
    return this.random?.pickDistinct(choices, validation.length) ?? validation;
  }

  between(validation: number, low: number, high: number): number {
    return this.oneOf(validation, range(low, high));
  }

  brand(validation: string): string {
    return this.oneOf(validation, BRANDS);
  }

  nation(validation: string): string {
    return this.oneOf(validation, NATION_NAMES);
  }

  nations(validation: string[]): string[] {
    return this.distinct(validation, NATION_NAMES);
  }

  countryCodes(validation: string[]): string[] {
    return this.distinct(validation, COUNTRY_CODES);
  }

  /** The first of January of a year from 1993 to 1997, as a DATE literal. */
  yearStart(validation: number): string {
    return `DATE '${this.between(validation, 1993, 1997)}-01-01'`;
  }

  /** The first day of a month from `first` to `last`, all given as YYYY-MM, as a DATE literal. */
  monthStart(validation: string, first: string, last: string): string {
    const months = range(1993, 1997)
      .flatMap((year) => range(1, 12).map((month) => `${year}-${String(month).padStart(2, '0')}`))
      .filter((month) => month >= first && month <= last);
    return `DATE '${this.oneOf(validation, months)}-01'`;
  }
}

export type QueryTemplate = (literals: Literals, scale: number) => string;
