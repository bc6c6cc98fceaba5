import { z } from 'zod';
import { KEYED_BY_NAME, replicaCount, rules, seconds, shortName } from './fields.js';

export const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'] as const;

const CLOCK_TIME = String.raw`([01]\d|2[0-3]):[0-5]\d`;
const clockTime = (pattern: string) =>
  z
    .string()
    .max(5)
    .regex(new RegExp(`^(${pattern})$`));

const FLOOR_UNDER_CEILING: [string, string] = [
  'self.minReplicas <= self.maxReplicas',
  'minReplicas must not exceed maxReplicas',
];

const window = z
  .object({
    name: shortName.describe('Shown as the reason for the replica count.'),
    days: z
      .array(z.enum(DAYS))
      .min(1)
      .max(DAYS.length)
      .default([...DAYS])
      .describe('The days on which it starts.'),
    start: clockTime(CLOCK_TIME).describe('HH:MM.'),
    end: clockTime(`${CLOCK_TIME}|24:00`).describe('HH:MM, or 24:00. If before start, it is on the next day.'),
    timeZone: z
      .string()
      .max(64)
      .regex(/^[A-Za-z][-+/\w]*$/)
      // Reading a clock in an unknown zone is an error, which fails the rule.
      .meta(rules(["timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0", 'must be an IANA time zone']))
      .default('UTC')
      .describe('An IANA time zone, such as Europe/Berlin.'),
    minReplicas: replicaCount.default(0).describe('The fewest engine pods while it is open.'),
    maxReplicas: replicaCount.describe('The most engine pods while it is open.'),
  })
  .meta(rules(FLOOR_UNDER_CEILING, ['self.start != self.end', 'start must differ from end; a day is 00:00 to 24:00']));

const onlineLimit = z.object({
  selectsPerSecond: z.int().min(1).describe('SELECTs a second on all online endpoints, from which it applies.'),
  maxReplicas: replicaCount.describe('The most engine pods then, whatever a floor says.'),
});

export const autoscaling = z
  .object({
    enabled: z.boolean().default(true).describe('If false, engine.replicas and the scale subresource decide.'),
    minReplicas: replicaCount.default(1).describe('The fewest engine pods outside windows. May be 0.'),
    maxReplicas: replicaCount.default(4).describe('The most engine pods outside windows.'),
    queriesPerEngine: z.int().min(1).max(1000).default(2).describe('Queued and running queries that call for one pod.'),
    scaleInAfterSeconds: seconds.default(120).describe('How long demand must stay lower before pods are removed.'),
    windows: z
      .array(window)
      .max(32)
      .meta(KEYED_BY_NAME)
      .default([])
      .describe('Times with a floor and a ceiling of their own. The first that is open applies.'),
    onlineLimits: z.array(onlineLimit).max(8).default([]).describe('Ceilings that apply while online load is high.'),
  })
  .meta(rules(FLOOR_UNDER_CEILING));

export type Autoscaling = z.output<typeof autoscaling>;
export type Window = z.output<typeof window>;
