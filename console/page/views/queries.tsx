import type { Tally } from '../../../service/activity.js';
import type { Queries } from '../../api.js';
import { clock, duration, number } from '../format.js';
import { useAction, usePolled } from '../hooks.js';
import { server } from '../server.js';
import { Badge, Card, type Column, Meter, Notice, Sql, Table, Where } from '../widgets.js';

type Query = Queries['running'][number];

const keyOf = ({ proxy, id }: Query): string => `${proxy} ${id}`;

function Statement({ sql, remark }: { sql: string; remark: string | undefined }) {
  return (
    <>
      <Sql text={sql} />
      {remark && <div class="remark">{remark}</div>}
    </>
  );
}

function Place({ ran, error, engine }: Query) {
  if (error !== undefined) return <Badge tone="bad">failed</Badge>;
  return ran ? <Where ran={ran} /> : <Badge tone={engine === 'source' ? 'warning' : 'accent'}>{engine}</Badge>;
}

const QUERY_COLUMNS: Column<Query>[] = [
  { title: 'Started', cell: ({ startedAt }) => clock(startedAt) },
  { title: 'Account', cell: ({ account }) => account },
  { title: 'Endpoint', cell: ({ endpoint }) => endpoint },
  {
    title: 'Statement',
    kind: 'wide',
    cell: ({ sql, error, ran }) => <Statement sql={sql} remark={ran?.engine === 'source' ? ran.reason : error} />,
  },
  { title: 'Where', cell: Place },
  { title: 'Time', kind: 'number', cell: ({ elapsedMs }) => duration(elapsedMs) },
];

function OnSource({ tallies }: { tallies: readonly Tally[] }) {
  const columns: Column<Tally>[] = [
    { title: 'Account', cell: ({ account }) => account },
    { title: 'Statement, and why', kind: 'wide', cell: ({ sql, reason }) => <Statement sql={sql} remark={reason} /> },
    { title: 'Runs', kind: 'number', cell: ({ count }) => number(count) },
    { title: 'Slowest', kind: 'number', cell: ({ longestMs }) => duration(longestMs) },
    {
      title: 'Total',
      cell: ({ totalMs }) => <Meter shares={[totalMs / tallies[0]!.totalMs]}>{duration(totalMs)}</Meter>,
    },
  ];
  return (
    <Card title="Heaviest on the source" aside="Statements that differ only in literals count as one">
      <Table
        rows={tallies}
        columns={columns}
        keyOf={({ account, shape, reason }) => account + shape + reason}
        empty="No slow SELECT has stayed on the source."
      />
    </Card>
  );
}

export function QueriesView({ isStandalone, seesAll }: { isStandalone: boolean; seesAll: boolean | undefined }) {
  const cancelling = useAction<void>();
  const { value, error } = usePolled(() => server.queries(), cancelling.isBusy);
  if (!value) return <Notice text={error} />;
  const { running, recent, onSource, silentProxies } = value;
  const cancel: Column<Query> = {
    title: '',
    cell: ({ proxy, id }) => (
      <button class="danger" onClick={() => cancelling.start(() => server.cancel({ proxy, id }))}>
        Cancel
      </button>
    ),
  };
  return (
    <>
      <Notice text={error ?? cancelling.error} />
      <Notice tone="warning" text={silentProxies > 0 && `Proxies that did not answer: ${silentProxies}.`} />
      <Card title="Running" aside={seesAll === false && "Only your own: everyone's need the PROCESS privilege"}>
        <Table rows={running} columns={[...QUERY_COLUMNS, cancel]} keyOf={keyOf} empty="No SELECT is running." />
      </Card>
      {!isStandalone && <OnSource tallies={onSource} />}
      <Card title="Recent" aside={!isStandalone && 'Parallel queries, and slow ones on the source'}>
        <Table rows={recent} columns={QUERY_COLUMNS} keyOf={keyOf} empty="None yet." />
      </Card>
    </>
  );
}
