/** The settings of an endpoint that an administrator can change. */
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import type { LoadedConfig } from '../proxy/config-file.js';
import { type EndpointConfig, parseConfig } from '../proxy/config.js';
import { Endpoint } from '../proxy/endpoint.js';
import { log } from '../service/log.js';
import type { EndpointView, Tuned, Tuning } from './api.js';
import type { ConsoleParts, ConsoleSettings } from './parts.js';
import type { Proxies } from './proxies.js';
import { Refusal } from './refusal.js';
import type { Session } from './sessions.js';

function tunedConfig(config: EndpointConfig, { parallel, degree, policy }: Omit<Tuning, 'endpoint'>): EndpointConfig {
  const { max_parallel_degree: _degree, parallel_workers_policy: _policy, ...others } = config.parameters;
  const parameters = {
    ...others,
    ...(degree !== null && { max_parallel_degree: degree }),
    ...(policy !== null && { parallel_workers_policy: policy }),
  };
  return { ...config, parallel, parameters };
}

export function withTuning(config: LoadedConfig, tuning: Tuning): LoadedConfig {
  const endpoints = config.endpoints.map((each) => (each.name === tuning.endpoint ? tunedConfig(each, tuning) : each));
  return { ...config, endpoints };
}

export function listEndpoints({ endpoints, engine }: ConsoleParts): EndpointView[] {
  return endpoints.listening.map(({ config, port }) => {
    const { name, workload, mode, fallback, parallel, parameters } = config;
    const { shared, connections } = endpoints.named(name)!;
    const defaultsOf = (variant: EndpointConfig) => new Endpoint(variant, shared).defaults(engine.workers);
    const own = defaultsOf({ ...config, parallel: true });
    const inherited = defaultsOf(tunedConfig(config, { parallel: true, degree: null, policy: null }));
    const tuning = {
      endpoint: name,
      parallel,
      degree: 'max_parallel_degree' in parameters ? own.max_parallel_degree : null,
      policy: 'parallel_workers_policy' in parameters ? own.parallel_workers_policy : null,
    };
    const { max_parallel_degree: degree, parallel_workers_policy: policy } = inherited;
    return { port, workload, mode, fallback, connections, tuning, inherited: { degree, policy } };
  });
}

/** All of them, since a file's endpoints replace the usual two. Defaults are left out. */
function asYaml(endpoints: readonly EndpointConfig[]): string {
  const {
    name: _name,
    port: _port,
    ...defaults
  } = parseConfig({ endpoints: [{ name: 'any', port: 0 }] }).endpoints[0]!;
  const isDefault = ([key, value]: [string, unknown]) =>
    isDeepStrictEqual(value, defaults[key as keyof typeof defaults]);
  const written = endpoints.map((each) =>
    Object.fromEntries(Object.entries(each).filter((entry) => !isDefault(entry))),
  );
  return stringify({ endpoints: written });
}

/** The test makes it fail, and not change another endpoint, if the list has been edited since. */
function patchCommand(cluster: NonNullable<ConsoleSettings['managedBy']>, index: number, config: EndpointConfig) {
  const path = `/spec/endpoints/${index}`;
  const patch = [
    { op: 'test', path: `${path}/name`, value: config.name },
    { op: 'add', path: `${path}/parallel`, value: config.parallel },
    { op: 'add', path: `${path}/parameters`, value: config.parameters },
  ];
  const lines = patch.map((step) => `  ${JSON.stringify(step)}`).join(',\n');
  const quoted = `'[\n${lines.replaceAll("'", String.raw`'\''`)}\n]'`;
  return `kubectl --namespace ${cluster.namespace} patch parallelcluster ${cluster.name} --type json --patch ${quoted}`;
}

export async function tune(parts: ConsoleParts, proxies: Proxies, session: Session, tuning: Tuning): Promise<Tuned> {
  const { isAdministrator, account } = await session.viewer();
  if (!isAdministrator) throw new Refusal(403, 'Changing an endpoint needs SUPER or SYSTEM_VARIABLES_ADMIN');
  const { listening } = parts.endpoints;
  const index = listening.findIndex(({ config }) => config.name === tuning.endpoint);
  if (index < 0) throw new Refusal(404, `There is no endpoint '${tuning.endpoint}'`);
  if (parts.managedBy) {
    const wanted = tunedConfig(listening[index]!.config, tuning);
    return { kind: 'patch', command: patchCommand(parts.managedBy, index, wanted) };
  }

  const { silentProxies } = await proxies.askAll((proxy) => proxy.tune(tuning));
  log(`${account} set ${JSON.stringify(tuning)} in the console`);
  return { kind: 'applied', setting: asYaml(parts.endpoints.listening.map((each) => each.config)), silentProxies };
}
