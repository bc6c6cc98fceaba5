import { type Flag, Options } from './options.js';

interface Definition<Name extends string> {
  readonly summary: string;
  /** What follows the command's name. */
  readonly usage: string;
  readonly notes?: string;
  /** The overview shows the first of some. */
  readonly examples: readonly string[];
  readonly flags: Readonly<Record<Name, Flag>>;
  readonly takesOperands?: boolean;
  readonly run: (flags: Options<NoInfer<Name>>) => Promise<void>;
}

/** The default export of each file in `commands/`. */
export interface Command extends Pick<Definition<string>, 'summary' | 'examples'> {
  run(name: string, args: string[]): Promise<void>;
}

export function examplesText(examples: readonly string[]): string {
  return ['Examples:', ...examples].join('\n  ');
}

export function defineCommand<Name extends string>(definition: Definition<Name>): Command {
  const { summary, usage, notes, examples, takesOperands } = definition;
  const run = async (name: string, args: string[]): Promise<void> => {
    const flags = new Options(definition.flags, args, process.env, takesOperands);
    if (!flags.wantsHelp) return definition.run(flags);
    const paragraphs = [`Usage: myriad ${name} ${usage}`, `${summary}.`, flags.help(), notes, examplesText(examples)];
    console.log(paragraphs.filter(Boolean).join('\n\n'));
  };
  return { summary, examples, run };
}
