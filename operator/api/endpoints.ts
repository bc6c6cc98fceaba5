import { z } from 'zod';
import { KEYED_BY_NAME, parameters, port, rules, shortName, textMap } from './fields.js';

const service = z.object({
  type: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']).default('ClusterIP').describe("The Service's type."),
  port: port.default(3306).describe('The port that clients connect to.'),
  annotations: textMap.optional().describe('Annotations for the Service.'),
});

const endpoint = z
  .object({
    name: shortName.describe('Its Service is called CLUSTER-NAME.'),
    workload: z
      .enum(['online', 'offline'])
      .default('online')
      .describe('An online query falls back quickly. An offline one waits for engines, and for them to wake.'),
    mode: z.enum(['read-write', 'read-only']).default('read-write').describe('Read-only endpoints use the replicas.'),
    replicas: z.array(shortName).max(32).optional().describe('The replicas to use. Absent is all of them.'),
    usePrimary: z.boolean().default(true).describe('Whether to use the primary when no replica is fit.'),
    maxLagSeconds: z.int().min(1).default(30).describe('A replica that is further behind gets no new connections.'),
    consistency: z.enum(['GLOBAL', 'EVENTUAL']).optional().describe('The default of parallel_consistency.'),
    fallback: z
      .enum(['source', 'error'])
      .default('source')
      .describe('What becomes of a heavy query that the engines do not answer.'),
    isolation: z
      .enum(['source', 'READ-COMMITTED'])
      .default('source')
      .describe('READ-COMMITTED lets connections with autocommit off use the engines.'),
    parallel: z.boolean().default(true).describe('Whether heavy queries go to the engines.'),
    parameters: parameters.optional().describe("Defaults of parallel variables, which beat the cluster's."),
    maxNodes: z.int().min(1).optional().describe('The most engine pods that one query may use.'),
    maxConnections: z.int().min(1).default(10_000).describe('The most connections to each proxy pod.'),
    requireTls: z.boolean().default(false).describe('Whether to refuse clients that do not use TLS.'),
    service: service.prefault({}).describe('How it is exposed.'),
  })
  .meta(
    rules(
      ["!(self.name in ['store', 'redis'])", 'the names store and redis are taken'],
      ["!has(self.replicas) || self.mode == 'read-only'", 'replicas needs mode read-only'],
    ),
  );

export const endpoints = z
  .array(endpoint)
  .min(1)
  .max(16)
  .meta(KEYED_BY_NAME)
  .prefault([
    { name: 'online', workload: 'online' },
    { name: 'offline', workload: 'offline', mode: 'read-only' },
  ]);

export type Endpoint = z.output<typeof endpoint>;
