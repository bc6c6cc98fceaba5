// Keeps imports between the top-level folders running one way.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { exitWith } from './run-command.js';

/** The folders or files that each folder may import besides itself. `type:` allows only `import type`. */
const ALLOWED_IMPORTS = {
  sql: [],
  service: ['sql/'],
  mysql: ['service/', 'sql/'],
  store: ['service/', 'sql/'],
  mirror: ['service/', 'sql/', 'mysql/', 'store/'],
  'engine-node': ['service/', 'sql/', 'mysql/', 'store/'],
  standalone: ['service/', 'sql/', 'mysql/', 'store/', 'engine-node/client.js'],
  proxy: ['service/', 'sql/', 'mysql/', 'engine-node/client.js', 'type:store/'],
  operator: ['service/', 'sql/', 'type:engine-node/', 'type:proxy/', 'type:store/'],
};
const wiring = [...Object.keys(ALLOWED_IMPORTS), 'console', 'cli'].map((folder) => `${folder}/`);
Object.assign(ALLOWED_IMPORTS, { console: wiring, cli: wiring });

const IMPORT = /^(?:import|export)\b( type\b)?(?:[\w\s{},*$]*\bfrom)? '([^']+)'|\bimport\('([^']+)'\)/gm;

function isAllowed(folder, file, specifier, isTypeOnly) {
  // DuckDB is what the benchmark measures Myriad against, never a part of it.
  if (!specifier.startsWith('.')) return !specifier.includes('duckdb');
  const target = join(dirname(file), specifier).replaceAll(sep, '/');
  return [`${folder}/`, ...ALLOWED_IMPORTS[folder]].some(
    (allowed) => target.startsWith(allowed) || (isTypeOnly && `type:${target}`.startsWith(allowed)),
  );
}

function* violationsIn(folder) {
  for (const name of readdirSync(folder, { recursive: true }).filter((entry) => /\.tsx?$/.test(entry))) {
    const file = join(folder, name);
    for (const [, typeKeyword, staticSpecifier, dynamicSpecifier] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
      const specifier = staticSpecifier ?? dynamicSpecifier;
      if (!isAllowed(folder, file, specifier, Boolean(typeKeyword))) yield `${file} may not import ${specifier}`;
    }
  }
}

const violations = Object.keys(ALLOWED_IMPORTS)
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => [...violationsIn(folder)]);
if (violations.length > 0) exitWith(violations.join('\n'));
