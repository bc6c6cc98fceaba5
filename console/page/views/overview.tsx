import { useState } from 'preact/hooks';
import type { Node, Span } from '../../api.js';
import { Chart } from '../chart.js';
import { bytes, number } from '../format.js';
import { usePolled } from '../hooks.js';
import { server } from '../server.js';
import { Badge, Card, type Column, Figures, Meter, Notice, Table } from '../widgets.js';

const SPANS: readonly Span[] = ['10 minutes', '2 hours', '24 hours'];

const NODE_COLUMNS: Column<Node>[] = [
  { title: 'Node', cell: ({ name }) => name },
  { title: 'Address', cell: ({ address }) => <span class="muted">{address}</span> },
  {
    title: 'State',
    cell: ({ draining, queries }) =>
      draining ? <Badge tone="warning">draining</Badge> : <Badge tone="good">{queries > 0 ? 'busy' : 'idle'}</Badge>,
  },
  { title: 'Queries', kind: 'number', cell: ({ queries }) => queries },
  {
    title: 'Busy workers',
    cell: ({ busyWorkers, workers }) => (
      <Meter shares={[busyWorkers / workers]}>{`${busyWorkers} of ${workers}`}</Meter>
    ),
  },
  { title: 'CPU', cell: ({ cpu }) => <Meter shares={[cpu]}>{Math.round(100 * cpu)}%</Meter> },
  {
    title: 'Memory: cache + queries',
    cell: ({ cacheBytes, queryBytes, memoryBytes }) => (
      <Meter shares={[cacheBytes / memoryBytes, queryBytes / memoryBytes]}>
        {`${bytes(cacheBytes)} + ${bytes(queryBytes)} of ${bytes(memoryBytes)}`}
      </Meter>
    ),
  },
];

export function OverviewView({ isStandalone }: { isStandalone: boolean }) {
  const [span, setSpan] = useState(SPANS[0]!);
  const { value, error } = usePolled(() => server.overview(span), span);
  if (!value) return <Notice text={error} />;
  const { nodes, isCurrent, now, history } = value;
  const figures = {
    'Engine nodes': number(now.nodes),
    'Running queries': number(now.running),
    'Queued queries': number(now.queued),
    'Parallel SELECTs/s': number(now.parallelPerSecond),
    ...(!isStandalone && { 'SELECTs/s on the source': number(now.sourcePerSecond) }),
  };
  return (
    <>
      <Notice text={error} />
      <Notice tone="warning" text={!isCurrent && 'Redis cannot be reached. These are the nodes last known.'} />
      <Figures figures={figures} />
      <Card title="Nodes">
        <Table
          rows={nodes.toSorted((a, b) => `${a.name} ${a.address}`.localeCompare(`${b.name} ${b.address}`))}
          columns={NODE_COLUMNS}
          empty="No engine node is awake."
        />
      </Card>
      <div class="toolbar">
        <span class="muted">Peaks over the last</span>
        {SPANS.map((each) => (
          <button aria-pressed={each === span} onClick={() => setSpan(each)}>
            {each}
          </button>
        ))}
      </div>
      <div class="charts">
        <Card title="Engine replicas">
          <Chart history={history} series={{ nodes: 'Nodes' }} />
        </Card>
        <Card title="Demand">
          <Chart history={history} series={{ running: 'Running', queued: 'Queued' }} />
        </Card>
        <Card title="SELECTs a second">
          <Chart
            history={history}
            series={{ parallelPerSecond: 'Parallel', ...(!isStandalone && { sourcePerSecond: 'Source' }) }}
          />
        </Card>
        <Card title="Cores">
          <Chart history={history} series={{ cpu: 'In use', workers: 'Workers' }} />
        </Card>
      </div>
    </>
  );
}
