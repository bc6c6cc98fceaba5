import { expect, test } from '@jest/globals';
import { RegularExpression } from '../../sql/text/regular-expression.js';
import { replacementOf } from '../../sql/text/replacement.js';

const compile = (source: string): RegularExpression =>
  new RegularExpression(source, { ignoresCase: false, isMultiline: false, dotTakesNewline: false, isBinary: false });

test.each(['(a|b)+', '(\\w+ )+', '(\\d{3})+', '(,\\d{1,3}){3}', '(a+b+)*', '(a(bc)*d)+', '(a|A)+', '(-?\\d)+'])(
  '%s repeats a group in only one way',
  (source) => expect(compile(`^${source}$`).find(`${'a'.repeat(5000)}!`)).toBeNull(),
);

test.each([
  '(a+)+',
  '(a*)*',
  '(a|a)+',
  '(a|ab)+',
  '(\\w+\\s?)+',
  '(.*,){9}',
  '(a{1,2})+',
  '(?i)(a|A)+',
  '(é|\\w)+',
  '((a+)+b)+',
])('%s could take exponential time', (source) => expect(() => compile(source)).toThrow('could backtrack'));

test.each(['(a)\\1', 'a++', '(?<=a)b', '(|a)?', 'a(?i)b', '(a', 'a)', '^*', '[[:upper:]]'])(
  '%s is not matched alike everywhere',
  (source) => expect(() => compile(source)).toThrow('syntax'),
);

test('a search that could take too long is not begun', () => {
  expect(() => compile('a*a*a*a*b').find('a'.repeat(1000))).toThrow('very long');
  expect(() => compile('^(a|b)+(a|c)+(a|d)+x|y').find('a'.repeat(300))).toThrow('very long');
});

test('a replacement cannot refer to a group that a later round may pass over', () => {
  expect(() => replacementOf('$2', compile('((a)|b)+'), 'mysql')).toThrow('repeated');
});
