/** The variables that steer parallel query, under the names that users set them by. */
export interface ParallelSettings {
  readonly max_parallel_degree: number;
  readonly records_threshold_for_parallelism: number;
  readonly cost_threshold_for_parallelism: number;
  readonly force_parallel_mode: boolean;
  readonly parallel_fallback: boolean;
  readonly parallel_consistency: 'GLOBAL' | 'EVENTUAL';
  /** Milliseconds. */
  readonly pq_max_queuing_time: number;
  /** The most that a query may take of the node's memory, in percent. */
  readonly pdq_priority: number;
}
