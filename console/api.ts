/** What the page asks of the server. Each call is a POST of one JSON argument to `api/NAME`. */
import type { NodeLoad } from '../engine-node/cluster/demand.js';
import type { EndpointConfig } from '../proxy/config.js';
import type { QueryRecord, Tally } from '../service/activity.js';
import type { ParallelSettings } from '../sql/settings.js';
import type { LastQuery } from '../sql/variables/parallel-variables.js';
import type { TableState } from '../store/client.js';

export interface Welcome {
  readonly release: string;
  readonly isStandalone: boolean;
  readonly endpoints: readonly string[];
}

export interface Credentials {
  readonly user: string;
  readonly password: string;
  readonly endpoint: string;
}

export interface Viewer {
  /** `user@host`, as the grants name it. */
  readonly account: string;
  readonly endpoint: string;
  /** Everyone's queries, not only its own. */
  readonly seesAll: boolean;
  readonly isAdministrator: boolean;
}

export interface Sample {
  /** In seconds since 1970. */
  readonly time: number;
  readonly nodes: number;
  readonly running: number;
  readonly queued: number;
  readonly workers: number;
  /** In cores. */
  readonly cpu: number;
  readonly parallelPerSecond: number;
  readonly sourcePerSecond: number;
}

export type Span = '10 minutes' | '2 hours' | '24 hours';
export type Node = Omit<NodeLoad, 'idleMs'> & { readonly address: string };

export interface Overview {
  readonly nodes: readonly Node[];
  /** False while Redis is down, when the nodes are those last known. */
  readonly isCurrent: boolean;
  readonly now: Sample;
  readonly history: readonly Sample[];
}

/** A query's id is its proxy's own. */
export interface QueryName {
  readonly proxy: string;
  readonly id: number;
}

export interface Queries {
  readonly running: readonly (QueryRecord & QueryName)[];
  readonly recent: readonly (QueryRecord & QueryName)[];
  readonly onSource: readonly Tally[];
  /** How many proxies did not answer. */
  readonly silentProxies: number;
}

export interface Tuning {
  readonly endpoint: string;
  readonly parallel: boolean;
  /** Null leaves it to the cluster's parameters. */
  readonly degree: number | null;
  readonly policy: ParallelSettings['parallel_workers_policy'] | null;
}

export interface EndpointView extends Pick<EndpointConfig, 'workload' | 'mode' | 'fallback'> {
  readonly port: number;
  /** To this proxy. */
  readonly connections: number;
  readonly tuning: Tuning;
  /** What applies where the tuning has null. */
  readonly inherited: { readonly degree: number; readonly policy: string };
}

export type Tuned =
  /** `setting` is what keeps it past a restart, in the configuration file. */
  | { readonly kind: 'applied'; readonly setting: string; readonly silentProxies: number }
  /** The operator owns the settings, and this command changes them. */
  | { readonly kind: 'patch'; readonly command: string };

export interface MirrorView {
  readonly tables: readonly TableState[];
  /** The source's. The lag is null while one is unreachable or not replicating. */
  readonly replicas: readonly { name: string; connections: number; lagSeconds: number | null }[];
}

export interface ResultTable {
  readonly columns: readonly { name: string; isNumber: boolean }[];
  /** Only the first of `rowCount`. */
  readonly rows: (string | null)[][];
  rowCount: number;
}

/** An operator, as `EXPLAIN ANALYZE FORMAT=JSON` gives it. */
export interface PlanNode {
  readonly operation: string;
  readonly slice: number;
  readonly is_exchange?: boolean;
  readonly estimated_rows?: number;
  readonly actual_rows?: number;
  readonly actual_ms?: number;
  readonly memory_bytes?: number;
  readonly rows_per_worker?: readonly number[];
  readonly ms_per_worker?: readonly number[];
  readonly inputs?: readonly PlanNode[];
}

export interface Answer {
  readonly tables: readonly ResultTable[];
  readonly affectedRows: number;
  readonly elapsedMs: number;
  readonly warnings: readonly string[];
  /** Of a SELECT. */
  readonly ran?: LastQuery | undefined;
  readonly plan?: PlanNode;
}

export interface Statement {
  readonly sql: string;
  /** Empty keeps the current one. */
  readonly database: string;
}

export interface PublicCalls {
  welcome(): Promise<Welcome>;
  /** Gives the token that the other calls carry. */
  logIn(credentials: Credentials): Promise<string>;
}

export interface SessionCalls {
  viewer(): Promise<Viewer>;
  logOut(): Promise<void>;
  overview(span: Span): Promise<Overview>;
  queries(): Promise<Queries>;
  cancel(query: QueryName): Promise<void>;
  endpoints(): Promise<EndpointView[]>;
  tune(tuning: Tuning): Promise<Tuned>;
  mirror(): Promise<MirrorView>;
  databases(): Promise<string[]>;
  run(statement: Statement): Promise<Answer>;
  explain(statement: Statement): Promise<Answer>;
  /** Stops what `run` or `explain` is doing. */
  stop(): Promise<void>;
  /** Gives the SQL box a fresh session, with the endpoint's present settings. */
  reset(): Promise<void>;
}
