/** The building blocks of the resource's schema. Every string and list is bounded, or CEL rules would cost too much. */
import { z } from 'zod';
import { SETTING_NAMES } from '../../sql/settings.js';

/** Metadata that makes the API server refuse a value for which a CEL expression is false. */
export function rules(...checks: [rule: string, message: string][]) {
  return { 'x-kubernetes-validations': checks.map(([rule, message]) => ({ rule, message })) };
}

/** Metadata that makes names unique in a list, and lets patches address its entries by name. */
export const KEYED_BY_NAME = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };

export const shortName = z
  .string()
  .max(20)
  .regex(/^[a-z]([-a-z0-9]*[a-z0-9])?$/);

export const objectName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/);

export const host = z
  .string()
  .max(253)
  .regex(/^[A-Za-z0-9]([-.\w]*[A-Za-z0-9.])?$/);

export const port = z.int().min(1).max(65_535);
export const replicaCount = z.int().min(0).max(1000);
export const seconds = z.int().min(0).max(86_400);
export const textMap = z.record(z.string(), z.string());

const INT_OR_STRING = { 'x-kubernetes-int-or-string': true };
const intOrString = z.union([z.int(), z.string()]);

export const quantity = intOrString.meta({ ...INT_OR_STRING, pattern: String.raw`^\d+(\.\d+)?(m|k|[MGT]|[KMGT]i)?$` });

/** Passed on to Kubernetes, which checks it when the operator applies it. */
export const passedOn = z.looseObject({}).meta({ 'x-kubernetes-preserve-unknown-fields': true });

export const parameters = z.record(z.string(), intOrString.meta(INT_OR_STRING)).meta({
  maxProperties: SETTING_NAMES.length,
  ...rules([
    `self.all(name, name in ${JSON.stringify(SETTING_NAMES)})`,
    'every key must be a parallel variable, such as max_parallel_degree',
  ]),
});
