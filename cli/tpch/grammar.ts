import type { Random } from './random.js';

/** Comma-separated choices by weight, as a list to pick from uniformly. */
function weighted(choicesByWeight: Record<number, string>): string[] {
  return Object.entries(choicesByWeight).flatMap(([weight, choices]) =>
    choices.split(/,\s*/).flatMap((choice) => Array<string>(Number(weight)).fill(choice)),
  );
}

// The words are those of clause 4.2.2.13. Their skew decides how selective the queries' LIKE patterns are.
const NOUNS = weighted({
  40: 'packages, requests, accounts, deposits',
  20: 'foxes, ideas, theodolites, pinto beans, instructions',
  10: 'dependencies, excuses, platelets, asymptotes',
  5: 'courts, dolphins',
  1: `multipliers, sauternes, warthogs, frets, dinos, attainments, somas, Tiresias, patterns, forges, braids, frays,
    warhorses, dugouts, notornis, epitaphs, pearls, tithes, waters, orbits, gifts, sheaves, depths, sentiments, decoys,
    realms, pains, grouches, escapades, hockey players`,
});
const VERBS = weighted({
  20: 'sleep, wake, are, cajole, haggle',
  10: 'nag, use, boost',
  5: 'affix, detect, integrate',
  1: `maintain, nod, was, lose, sublate, solve, thrash, promise, engage, hinder, print, x-ray, breach, eat, grow,
    impress, mold, poach, serve, run, dazzle, snooze, doze, unwind, kindle, play, hang, believe, doubt`,
});
const ADJECTIVES = weighted({
  50: 'regular',
  40: 'final, ironic',
  30: 'even',
  20: 'special, pending, unusual, express, bold',
  10: 'silent',
  1: `furious, sly, careful, blithe, quick, fluffy, slow, quiet, ruthless, thin, close, dogged, daring, brave, stealthy,
    permanent, enticing, idle, busy`,
});
const ADVERBS = weighted({
  50: 'furiously, slyly, carefully',
  40: 'blithely',
  30: 'quickly',
  20: 'fluffily',
  1: `sometimes, always, never, slowly, quietly, ruthlessly, thinly, closely, doggedly, daringly, bravely, stealthily,
    permanently, enticingly, idly, busily, regularly, finally, ironically, evenly, boldly, silently`,
});
const PREPOSITIONS = weighted({
  50: 'about, above, according to, across, after',
  40: 'against, along',
  30: 'alongside of, among',
  20: 'around',
  10: 'at',
  1: `atop, before, behind, beneath, beside, besides, between, beyond, by, despite, during, except, for, from,
    in place of, inside, instead of, into, near, of, on, outside, over, past, since, through, throughout, to, toward,
    under, until, up, upon, without, with, within`,
});
const AUXILIARIES = weighted({
  1: `do, may, might, shall, will, would, can, could, should, ought to, must, will have to, shall have to,
    could have to, should have to, must have to, need to, try to`,
});
const TERMINATORS = weighted({ 50: '.', 1: ';, :, ?, !, --' });

/** What a symbol of the grammar may become: text, or a sequence of symbols. */
type Choices = readonly (string | readonly Choices[])[];

const repeated = (weight: number, ...sequence: Choices[]): Choices => Array<Choices[]>(weight).fill(sequence);
const spaced = (words: readonly string[]): Choices => words.map((word) => ` ${word}`);

const noun = spaced(NOUNS);
const verb = spaced(VERBS);
const adjective = spaced(ADJECTIVES);
const adverb = spaced(ADVERBS);
const auxiliary = spaced(AUXILIARIES);

const nounPhrase = [
  ...repeated(1, noun),
  ...repeated(2, adjective, noun),
  ...repeated(1, adjective, [','], adjective, noun),
  ...repeated(5, adverb, adjective, noun),
];
const verbPhrase = [
  ...repeated(30, verb),
  ...repeated(1, auxiliary, verb),
  ...repeated(40, verb, adverb),
  ...repeated(1, auxiliary, verb, adverb),
];
const prepositionalPhrase = repeated(1, spaced(PREPOSITIONS), [' the'], nounPhrase);
const sentence = [
  ...repeated(3, nounPhrase, verbPhrase, TERMINATORS),
  ...repeated(3, nounPhrase, verbPhrase, prepositionalPhrase, TERMINATORS),
  ...repeated(3, nounPhrase, verbPhrase, nounPhrase, TERMINATORS),
  ...repeated(1, nounPhrase, prepositionalPhrase, verbPhrase, nounPhrase, TERMINATORS),
  ...repeated(1, nounPhrase, prepositionalPhrase, verbPhrase, prepositionalPhrase, TERMINATORS),
];

/** Sentences of the grammar in clause 4.2.2.14, end to end. Every comment is a piece of this text. */
export function pseudoText(bytes: number, random: Random): Buffer {
  const text = Buffer.allocUnsafe(bytes);
  let length = 0;
  function expand(symbol: Choices): void {
    const choice = random.pick(symbol);
    if (typeof choice !== 'string') return choice.forEach(expand);
    for (let index = 0; index < choice.length && length < bytes; index++) text[length++] = choice.charCodeAt(index);
  }
  while (length < bytes) expand(sentence);
  return text;
}
