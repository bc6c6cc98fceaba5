import { z } from 'zod';
import { host, KEYED_BY_NAME, objectName, port, shortName } from './fields.js';

const replica = z.object({
  name: shortName.describe("What an endpoint's replicas list calls it."),
  host: host.describe('Its host name or IPv4 address.'),
  port: port.default(3306).describe('Its MySQL port.'),
  weight: z.int().min(0).max(1000).default(1).describe('Its share of connections. At 0 it gets no new ones.'),
});

export const source = z.object({
  host: host.describe("The primary's host name or IPv4 address."),
  port: port.default(3306).describe('Its MySQL port.'),
  secretName: objectName.describe("A Secret with the keys username and password: the mirror's account."),
  databases: z
    .array(
      z
        .string()
        .max(64)
        .regex(/^[^,]+$/),
    )
    .min(1)
    .max(256)
    .describe('The databases to mirror.'),
  replicas: z.array(replica).max(32).meta(KEYED_BY_NAME).default([]).describe('For read-only endpoints.'),
  tls: z
    .object({
      caSecretName: objectName.optional().describe('A Secret with the key ca.crt. Without it, public authorities.'),
    })
    .optional()
    .describe('If present, connections to the source use TLS and verify its certificate.'),
});

export type Source = z.output<typeof source>;
