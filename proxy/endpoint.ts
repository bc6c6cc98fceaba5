import type { TlsOffer } from '../mysql/packet-socket.js';
import { defaultSettings, isSettingName, type ParallelSettings, withSetting } from '../sql/settings.js';
import type { LoadedConfig } from './config-file.js';
import type { EndpointConfig } from './config.js';

/** A named port's settings. It outlives reloads, so that its connections see the new ones. */
export class Endpoint {
  connections = 0;

  constructor(
    public config: EndpointConfig,
    public shared: Pick<LoadedConfig, 'parameters' | 'tls'>,
  ) {}

  get name(): string {
    return this.config.name;
  }

  get tls(): TlsOffer | undefined {
    const context = this.shared.tls;
    return context && { context, required: this.config.requireTls };
  }

  /** The parallel variables that a session starts with. */
  defaults(workers: number): ParallelSettings {
    const { workload, consistency, fallback, parallel, parameters } = this.config;
    const values = {
      ...this.shared.parameters,
      ...(consistency && { parallel_consistency: consistency }),
      ...(fallback === 'error' && { parallel_fallback: false }),
      ...parameters,
      ...(!parallel && { max_parallel_degree: 0 }),
    };
    return Object.entries(values).reduce(
      (settings, [name, value]) => (isSettingName(name) && withSetting(settings, name, String(value))) || settings,
      defaultSettings(workload, workers),
    );
  }
}
