import { useState } from 'preact/hooks';
import type { EndpointView, Tuned, Tuning } from '../../api.js';
import { count } from '../format.js';
import { useAction, usePolled } from '../hooks.js';
import { server } from '../server.js';
import { Badge, Card, Notice } from '../widgets.js';

const POLICIES = ['AUTO', 'LOCAL', 'MULTI_NODES'];

function Outcome({ tuned }: { tuned: Tuned }) {
  if (tuned.kind === 'patch') {
    return (
      <>
        <Notice tone="warning" text="Nothing has changed yet. The operator owns this endpoint, so apply this patch:" />
        <pre>{tuned.command}</pre>
      </>
    );
  }
  return (
    <>
      <Notice text={tuned.silentProxies > 0 && `Proxies that did not take the change: ${tuned.silentProxies}.`} />
      <Notice
        tone="good"
        text="Applied. Open sessions keep their degree and policy. To keep it past a restart, put this in the --config file:"
      />
      <pre>{tuned.setting}</pre>
    </>
  );
}

function EndpointCard({ endpoint, isAdministrator }: { endpoint: EndpointView; isAdministrator: boolean }) {
  const { port, workload, mode, fallback, connections, inherited } = endpoint;
  const [edits, setEdits] = useState<Partial<Tuning>>({});
  const { value: tuned, error, isBusy, start } = useAction<Tuned>();
  const tuning = { ...endpoint.tuning, ...edits };
  const edit = (change: Partial<Tuning>): void => setEdits((earlier) => ({ ...earlier, ...change }));
  const isChanged = JSON.stringify(tuning) !== JSON.stringify(endpoint.tuning);
  if (!isChanged && Object.keys(edits).length > 0) setEdits({});
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    start(() => server.tune(tuning));
  };
  const state = endpoint.tuning.parallel ? (
    <Badge tone="good">parallel on</Badge>
  ) : (
    <Badge tone="plain">parallel off</Badge>
  );
  return (
    <Card title={tuning.endpoint} aside={state}>
      <form class="padded" onSubmit={submit}>
        <p class="muted">
          {`Port ${port} · ${workload} work · ${mode} · fallback: ${fallback} · ${count(connections, 'connection')}`}
        </p>
        <fieldset class="toolbar" disabled={!isAdministrator || isBusy}>
          <label>
            <input
              type="checkbox"
              checked={tuning.parallel}
              onChange={({ currentTarget }) => edit({ parallel: currentTarget.checked })}
            />
            Parallel query
          </label>
          <label>
            Degree
            <input
              type="number"
              min={0}
              max={1024}
              placeholder={`default: ${inherited.degree}`}
              value={tuning.degree ?? ''}
              onInput={({ currentTarget: { value } }) => edit({ degree: value === '' ? null : Number(value) })}
            />
          </label>
          <label>
            Policy
            <select
              value={tuning.policy ?? ''}
              onChange={({ currentTarget: { value } }) => edit({ policy: (value || null) as Tuning['policy'] })}
            >
              <option value="">default: {inherited.policy}</option>
              {POLICIES.map((policy) => (
                <option value={policy}>{policy}</option>
              ))}
            </select>
          </label>
          <button class="primary" disabled={!isChanged}>
            Apply
          </button>
        </fieldset>
        <Notice text={error} />
        {tuned && <Outcome tuned={tuned} />}
      </form>
    </Card>
  );
}

export function EndpointsView({ isAdministrator }: { isAdministrator: boolean | undefined }) {
  const { value: endpoints, error } = usePolled(() => server.endpoints());
  return (
    <>
      <Notice text={error} />
      <Notice tone="plain" text={isAdministrator === false && 'Changes need SUPER or SYSTEM_VARIABLES_ADMIN.'} />
      {endpoints?.map((each) => (
        <EndpointCard key={each.tuning.endpoint} endpoint={each} isAdministrator={isAdministrator === true} />
      ))}
    </>
  );
}
