import type { TableState } from '../../store/client.js';
import type { Description } from '../../store/store.js';
import type { Entry } from './entry.js';
import type { Registry } from './registry.js';

/** Undefined for what can be served. */
function whyUnavailable({ table, definition, exclusion, reason }: Entry): string | undefined {
  if (exclusion !== undefined) return exclusion;
  return table || definition?.view ? undefined : `it is being loaded: ${reason}`;
}

/** What a version says of the mirror besides its tables. */
export function describe(registry: Registry): Description {
  const entries = registry.all();
  return {
    caseSensitiveNames: registry.selection.caseSensitive,
    databases: registry.databases,
    views: entries.flatMap(({ definition }) => definition?.view ?? []),
    unavailable: entries.flatMap((entry) => {
      const reason = whyUnavailable(entry);
      return reason === undefined ? [] : [{ ...entry.name, reason }];
    }),
  };
}

export function tableStates(registry: Registry, lagMs: number): TableState[] {
  return registry.all().flatMap(({ name, table, load, definition, exclusion, reason }): TableState[] => {
    if (definition?.view) return [];
    if (table) return [{ ...name, state: 'ready', rows: table.rows, lagMs, reason: null }];
    const state = exclusion !== undefined ? 'excluded' : load ? 'loading' : 'waiting';
    return [{ ...name, state, rows: null, lagMs: null, reason: exclusion ?? reason }];
  });
}
