import { z } from 'zod';
import { rules } from './fields.js';
import { GROUP, KIND, PLURAL, VERSION } from './parallel-cluster.js';
import { specSchema } from './spec.js';
import { statusSchema } from './status.js';

/** Leaves room in a Service's 63 characters for an endpoint's name. */
const LONGEST_NAME = 40;

const resource = z
  .object({
    apiVersion: z.string().optional(),
    kind: z.string().optional(),
    metadata: z.object({ name: z.string().max(LONGEST_NAME).optional() }).optional(),
    spec: specSchema.describe('What should run.'),
    status: statusSchema.optional().describe('What runs.'),
  })
  .meta({
    description: 'Elastic parallel query in front of a MySQL or MariaDB.',
    ...rules([
      "self.metadata.name.matches('^[a-z][-a-z0-9]*$')",
      'the name must start with a letter and have no dots, since Services are named after it',
    ]),
  });

/** Kubernetes takes only a subset of OpenAPI, which it calls structural. */
function makeStructural(node: { zodSchema: z.core.$ZodType; jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const { zodSchema, jsonSchema } = node;
  // Rules are tried on a default as it is written, without the defaults of its fields.
  if (jsonSchema.default && jsonSchema['x-kubernetes-validations']) jsonSchema.default = z.parse(zodSchema, undefined);
  if (jsonSchema['x-kubernetes-int-or-string']) delete jsonSchema.anyOf;
  if (jsonSchema['x-kubernetes-preserve-unknown-fields']) delete jsonSchema.additionalProperties;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
}

const column = (name: string, type: string, jsonPath: string) => ({ name, type, jsonPath });

export function customResourceDefinition(): object {
  const openAPIV3Schema = z.toJSONSchema(resource, { target: 'openapi-3.0', io: 'input', override: makeStructural });
  const scale = {
    specReplicasPath: '.spec.engine.replicas',
    statusReplicasPath: '.status.engines.replicas',
    labelSelectorPath: '.status.engines.selector',
  };
  const additionalPrinterColumns = [
    column('Ready', 'string', '.status.conditions[?(@.type=="Ready")].status'),
    column('Engines', 'integer', '.status.engines.ready'),
    column('Desired', 'integer', '.status.engines.desired'),
    column('Tables', 'integer', '.status.mirror.readyTables'),
    column('Lag', 'integer', '.status.mirror.lagSeconds'),
    column('Reason', 'string', '.status.engines.reason'),
    column('Age', 'date', '.metadata.creationTimestamp'),
  ];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    // Were `helm uninstall` to delete the definition, every cluster would go with it.
    metadata: { name: `${PLURAL}.${GROUP}`, annotations: { 'helm.sh/resource-policy': 'keep' } },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind: KIND, plural: PLURAL, singular: KIND.toLowerCase(), shortNames: ['pqc'] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {}, scale },
          additionalPrinterColumns,
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}
