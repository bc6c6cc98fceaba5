const setting = (degree: string, policy: string): string =>
  `SET max_parallel_degree = ${degree}, parallel_workers_policy = ${policy}`;

/** The ways in which the engine can be made to run a query. `auto` is what the endpoint would choose. */
export const MODES = {
  auto: setting('DEFAULT', 'DEFAULT'),
  serial: setting('1', 'LOCAL'),
  threaded: setting('DEFAULT', 'LOCAL'),
  'multi-node': setting('DEFAULT', 'MULTI_NODES'),
};

export type Mode = keyof typeof MODES;

export const isMode = (name: string): name is Mode => Object.hasOwn(MODES, name);
