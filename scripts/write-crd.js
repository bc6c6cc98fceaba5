// Writes the CustomResourceDefinition from the schema in operator/api/. Build first.
import { writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { stringify } from 'yaml';
import { customResourceDefinition } from '../dist/operator/api/crd.js';

// A chart cannot read files outside itself, so it has a copy.
const FILES = ['crds/parallelclusters.myriad.dev.yaml', 'charts/myriad/files/crd.yaml'];

const yaml = stringify(customResourceDefinition(), { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
for (const filepath of FILES) {
  const text = `# Generated from operator/api/ by scripts/write-crd.js.\n${yaml}`;
  await writeFile(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}
