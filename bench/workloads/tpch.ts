import { generateWithProgress } from '../../cli/commands/generate.js';
import { TPCH_DATABASE } from '../../cli/tpch/load.js';
import { TPCH_QUERY_NUMBERS, tpchQuery } from '../../cli/tpch/queries.js';
import { tpchSchemas } from '../../cli/tpch/schema.js';
import type { Workload } from './workload.js';

export const TPCH: Workload = {
  name: TPCH_DATABASE,
  title: 'Derived from TPC-H',
  schemas: tpchSchemas(TPCH_DATABASE),
  generate: (directory, scale) => generateWithProgress({ scale, directory }),
  queries: (options) => TPCH_QUERY_NUMBERS.map((number) => ({ name: `Q${number}`, sql: tpchQuery(number, options) })),
};
