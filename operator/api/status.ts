import { z } from 'zod';

const condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: z.string(),
  message: z.string(),
  observedGeneration: z.int().optional(),
  lastTransitionTime: z.string().meta({ format: 'date-time' }),
});

const engines = z.object({
  desired: z.int().describe('How many pods should run.'),
  replicas: z.int().describe('How many exist.'),
  ready: z.int().describe('How many take queries.'),
  reason: z.string().describe('Why that many should run.'),
  selector: z.string().describe('Their labels, for the scale subresource.'),
});

const mirror = z.object({
  tables: z.int().describe('How many tables the store has or is loading.'),
  readyTables: z.int().describe('How many of them the engines can read.'),
  rows: z.int().describe('The rows that they hold, to two significant digits.'),
  lagSeconds: z.int().describe('How far the mirror is behind the source.'),
});

export const statusSchema = z.object({
  observedGeneration: z.int().optional().describe('The generation of the spec that this describes.'),
  conditions: z
    .array(condition)
    .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['type'] })
    .optional()
    .describe('Reconciled: the spec is applied. Ready: every role runs it.'),
  endpoints: z
    .array(z.object({ name: z.string(), address: z.string(), externalAddress: z.string().optional() }))
    .optional()
    .describe('Where clients connect.'),
  engines: engines.optional().describe('The engine pods.'),
  mirror: mirror.optional().describe("The store's progress. Absent while the store does not answer."),
});

export type Status = z.output<typeof statusSchema>;
export type Condition = z.output<typeof condition>;
export type MirrorStatus = z.output<typeof mirror>;
