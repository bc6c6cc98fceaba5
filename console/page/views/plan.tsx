/** A plan as boxes for its slices, joined by their exchanges. Rows flow upward, as in EXPLAIN. */
import type { PlanNode } from '../../api.js';
import { bytes, count, duration, number } from '../format.js';
import { Meter } from '../widgets.js';

/** An exchange reads `Name (hash keys: ...; slice: 1; workers: 2; nodes: 1) local, dop: 1/2`, keys optional. */
const EXCHANGE = /^(.*?) \((?:hash keys: (.*); )?slice: \d+; workers: \d+; nodes: \d+\) (.*)$/s;

/** A slice's operators from its last to its first, and the exchanges that feed them. */
function contentsOf(node: PlanNode): { operators: PlanNode[]; exchanges: PlanNode[] } {
  if (node.is_exchange) return { operators: [], exchanges: [node] };
  const below = (node.inputs ?? []).map(contentsOf);
  return {
    operators: [node, ...below.flatMap(({ operators }) => operators)],
    exchanges: below.flatMap(({ exchanges }) => exchanges),
  };
}

function longestMsIn({ actual_ms: ms = 0, inputs = [] }: PlanNode): number {
  return Math.max(ms, ...inputs.map(longestMsIn));
}

function Operator({ node: { operation, actual_rows: rows, memory_bytes: memory } }: { node: PlanNode }) {
  const [, name, detail] = /^([^:,]*)[:,]? ?(.*)$/s.exec(operation)!;
  return (
    <li title={operation}>
      <div>
        <b>{name}</b>
        <span class="muted">
          {[rows !== undefined && count(rows, 'row'), memory && bytes(memory)].filter(Boolean).join(', ')}
        </span>
      </div>
      {detail && <code>{detail}</code>}
    </li>
  );
}

function Exchange({ node: { operation, actual_rows: rows } }: { node: PlanNode }) {
  const [, name = operation, keys, reach] = EXCHANGE.exec(operation) ?? [];
  return (
    <div class="exchange" title={operation}>
      <b>{name}</b> {keys && <code>{keys}</code>}
      <div>{[reach, rows !== undefined && count(rows, 'row')].filter(Boolean).join(' · ')}</div>
    </div>
  );
}

/** `top` is the slice's exchange or, for a serial last slice, its last operator. */
function Slice({ top, longestMs }: { top: PlanNode; longestMs: number }) {
  const body = top.is_exchange ? top.inputs?.[0] : top;
  const { operators, exchanges } = body ? contentsOf(body) : { operators: [], exchanges: [] };
  const times = top.ms_per_worker ?? [Math.max(0, ...operators.map(({ actual_ms: ms = 0 }) => ms))];
  return (
    <div class="branch">
      {top.is_exchange && <Exchange node={top} />}
      <section class="slice" aria-label={`Slice ${top.slice}`}>
        <header>
          <h3>Slice {top.slice}</h3>
          <span class="muted">{body ? count(times.length, 'task') : 'drawn at its first reader'}</span>
        </header>
        <ul>
          {operators.map((node) => (
            <Operator node={node} />
          ))}
        </ul>
        <ol class="workers">
          {(body ? times : []).map((ms, i) => (
            <li title={top.ms_per_worker && `${number(top.rows_per_worker![i]!)} rows passed on`}>
              <Meter shares={[ms / longestMs]}>{duration(ms)}</Meter>
            </li>
          ))}
        </ol>
      </section>
      {exchanges.length > 0 && (
        <div class="feeders">
          {exchanges.map((exchange) => (
            <Slice top={exchange} longestMs={longestMs} />
          ))}
        </div>
      )}
    </div>
  );
}

export function Plan({ root }: { root: PlanNode }) {
  return (
    <div class="plan">
      <Slice top={root} longestMs={longestMsIn(root) || 1} />
    </div>
  );
}
