// Bundles the console's page, so that it needs no network and no package at run time.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const BUNDLED = ['preact', 'uplot'];
const licences = BUNDLED.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);

await build({
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map((file) => `console/page/${file}`),
  outdir: 'dist/console/public',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  footer: { js: `/*\n${licences.join('\n')}*/` },
});
