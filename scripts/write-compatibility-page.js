// Rewrites the last section of docs/compatibility.md from the built registry. With --check, only says if it is stale.
import { readFile, writeFile } from 'node:fs/promises';
import { FUNCTION_GROUPS } from '../dist/sql/functions/registry.js';
import { aggregateFunctions } from '../dist/sql/functions/aggregates.js';
import { COLLATION_NAMES } from '../dist/sql/text/collation.js';

const PAGE = new URL('../docs/compatibility.md', import.meta.url);
const MARK = '<!-- The rest is written by scripts/write-compatibility-page.js. -->';

const spell = (names) => names.map((name) => `\`${name}\``).join(', ');
const upperCase = (names) => spell(names.map((name) => name.toUpperCase()).sort());

const lines = [
  MARK,
  '',
  '## Functions and operators',
  '',
  ...Object.entries(FUNCTION_GROUPS).map(([title, group]) => `- **${title}:** ${upperCase(Object.keys(group))}`),
  `- **Aggregates:** ${upperCase([...aggregateFunctions.keys(), 'group_concat', 'json_arrayagg', 'json_objectagg'])}`,
  '',
  '## Collations',
  '',
  spell(COLLATION_NAMES),
];

const page = await readFile(PAGE, 'utf8');
const fresh = `${page.slice(0, page.indexOf(MARK))}${lines.join('\n')}\n`;
if (!process.argv.includes('--check')) await writeFile(PAGE, fresh);
else console.log(fresh === page ? 'current' : 'stale: run node scripts/write-compatibility-page.js');
