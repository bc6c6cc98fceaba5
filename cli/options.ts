import { parseArgs } from 'node:util';

export interface Flag {
  readonly help: string;
  /** What stands for its value in the help. A flag without one is a switch. */
  readonly value?: string;
  readonly default?: string;
  /** It may be given several times, which is the same as once with commas between the values. */
  readonly repeats?: boolean;
}

/** A mistake in how a command was called, which has an exit code of its own. */
export class UsageError extends Error {}

const LAST_PORT = 65_535;
const SIZE_UNITS = ['K', 'M', 'G', 'T'];

function environmentName(flag: string): string {
  return `MYRIAD_${flag.toUpperCase().replaceAll('-', '_')}`;
}

function parse(flags: Readonly<Record<string, Flag>>, args: string[]) {
  const types = Object.entries(flags).map(([name, { value, repeats = false }]) => [
    name,
    { type: value ? 'string' : 'boolean', multiple: repeats },
  ]);
  const options = { ...Object.fromEntries(types), help: { type: 'boolean', short: 'h' } };
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (thrown) {
    throw new UsageError(`${(thrown as Error).message.replace(/\. To specify a positional.*/s, '')} (see --help)`);
  }
}

/** A command's flags. Each can also be given as a `MYRIAD_*` variable, which the command line beats. */
export class Options<Name extends string> {
  readonly wantsHelp: boolean;
  /** The arguments that belong to no flag. */
  readonly operands: readonly string[];
  private readonly given: Readonly<Record<string, unknown>>;

  constructor(
    private readonly flags: Readonly<Record<Name, Flag>>,
    args: string[],
    private readonly environment: NodeJS.ProcessEnv = process.env,
    takesOperands = false,
  ) {
    const { values, positionals } = parse(flags, args);
    // Not quoted, since it may be a URL with a password.
    if (positionals.length > 0 && !takesOperands)
      throw new UsageError('an argument has no flag before it (see --help)');
    this.operands = positionals;
    this.given = values;
    this.wantsHelp = this.given.help === true;
  }

  help(): string {
    const lines = Object.entries<Flag>(this.flags).map(([name, flag]) => {
      const usage = `--${name} ${flag.value ?? ''}`.padEnd(24);
      return `  ${usage}${flag.help}${flag.default === undefined ? '' : ` (default: ${flag.default})`}`;
    });
    return lines.join('\n');
  }

  optional(name: Name): string | undefined {
    const given = this.given[name] as string | boolean | undefined;
    // An empty --host would listen on every address.
    if (given === '') throw new UsageError(`--${name} needs a value`);
    return given?.toString() ?? (this.environment[environmentName(name)] || this.flags[name].default);
  }

  text(name: Name): string {
    const value = this.optional(name);
    if (value === undefined) throw new UsageError(`--${name} (or ${environmentName(name)}) is required`);
    return value;
  }

  /** The words between its commas. */
  list(name: Name): string[] {
    return this.optional(name)?.match(/[^,\s]+/g) ?? [];
  }

  isOn(name: Name): boolean {
    const value = this.optional(name) ?? 'false';
    if (!/^(?:true|1|false|0)$/i.test(value)) throw new UsageError(`${environmentName(name)} must be true or false`);
    return /^(?:true|1)$/i.test(value);
  }

  choice<Choice extends string>(name: Name, choices: readonly Choice[]): Choice | undefined {
    const text = this.optional(name);
    if (text === undefined || choices.includes(text as Choice)) return text as Choice | undefined;
    throw new UsageError(`${this.origin(name)} must be one of ${choices.join(', ')}, not '${text}'`);
  }

  integer(name: Name, least: number, most: number): number {
    const text = this.text(name);
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new UsageError(`${this.origin(name)} must be a whole number from ${least} to ${most}, not '${text}'`);
  }

  /** 0 is any free one. */
  port(name: Name): number {
    return this.integer(name, 0, LAST_PORT);
  }

  bytes(name: Name): number {
    const text = this.text(name);
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)(?:([KMGT])(?:iB?|B)?)?$/i.exec(text) ?? [];
    const bytes = Math.floor(Number(amount) * 1024 ** (SIZE_UNITS.indexOf(unit.toUpperCase()) + 1));
    if (bytes > 0) return bytes;
    throw new UsageError(`${this.origin(name)} must be a size such as 512MiB or 4GiB, not '${text}'`);
  }

  /** Where a value came from, as its user wrote it. */
  private origin(name: Name): string {
    return this.given[name] === undefined ? `--${name} (from ${environmentName(name)})` : `--${name}`;
  }
}
