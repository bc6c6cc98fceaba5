import { useState } from 'preact/hooks';
import type { TableState } from '../../../store/client.js';
import type { MirrorView } from '../../api.js';
import { duration, number } from '../format.js';
import { usePolled } from '../hooks.js';
import { server } from '../server.js';
import { Badge, Card, type Column, Figures, Notice, Table, type Tone } from '../widgets.js';

/** Each look costs the source a SHOW TABLES for every database. */
const POLL_MS = 3000;
const TONES: Record<TableState['state'], Tone> = {
  ready: 'good',
  loading: 'accent',
  waiting: 'warning',
  excluded: 'plain',
};

const nameOf = ({ database, name }: TableState): string => `${database}.${name}`;
const lagOf = (ms: number): string => (ms === 0 ? 'none' : duration(ms));

const TABLE_COLUMNS: Column<TableState>[] = [
  { title: 'Table', cell: nameOf },
  { title: 'State', cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
  { title: 'Rows', kind: 'number', cell: ({ rows }) => rows !== null && number(rows) },
];
const MIRROR_COLUMNS: Column<TableState>[] = [
  ...TABLE_COLUMNS,
  { title: 'Lag', kind: 'number', cell: ({ lagMs }) => lagMs !== null && lagOf(lagMs) },
  { title: 'Reason', kind: 'wide', cell: ({ reason }) => <span class="muted">{reason}</span> },
];
const REPLICA_COLUMNS: Column<MirrorView['replicas'][number]>[] = [
  { title: 'Replica', cell: ({ name }) => name },
  { title: 'Connections', kind: 'number', cell: ({ connections }) => connections },
  {
    title: 'Lag',
    kind: 'number',
    cell: ({ lagSeconds }) =>
      lagSeconds === null ? <Badge tone="bad">not replicating</Badge> : lagOf(1000 * lagSeconds),
  },
];

export function TablesView({ isStandalone }: { isStandalone: boolean }) {
  const [filter, setFilter] = useState('');
  const { value, error } = usePolled(() => server.mirror(), null, POLL_MS);
  if (!value) return <Notice text={error} />;
  const { tables, replicas } = value;
  const ready = tables.filter(({ state }) => state === 'ready');
  const figures = {
    'Tables ready': `${number(ready.length)} of ${number(tables.length)}`,
    Rows: number(ready.reduce((sum, { rows }) => sum + rows!, 0)),
    ...(!isStandalone && ready[0] && { Lag: lagOf(ready.reduce((most, { lagMs }) => Math.max(most, lagMs!), 0)) }),
  };
  const shown = tables
    .filter((table) => nameOf(table).toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => Number(a.state === 'ready') - Number(b.state === 'ready') || nameOf(a).localeCompare(nameOf(b)));
  const search = (
    <input
      type="search"
      placeholder="Filter"
      aria-label="Filter"
      onInput={(event) => setFilter(event.currentTarget.value)}
    />
  );
  return (
    <>
      <Notice text={error} />
      <Figures figures={figures} />
      {replicas.length > 0 && (
        <Card title="Replicas of the source">
          <Table rows={replicas} columns={REPLICA_COLUMNS} empty="" />
        </Card>
      )}
      <Card title="Tables" aside={search}>
        <Table rows={shown} columns={isStandalone ? TABLE_COLUMNS : MIRROR_COLUMNS} empty="No tables." />
      </Card>
    </>
  );
}
