import { render } from 'preact';
import type { Welcome } from '../api.js';
import { useEvent, usePolled } from './hooks.js';
import { login, server } from './server.js';
import { EndpointsView } from './views/endpoints.js';
import { LoginView } from './views/login.js';
import { OverviewView } from './views/overview.js';
import { QueriesView } from './views/queries.js';
import { SqlView } from './views/sql.js';
import { TablesView } from './views/tables.js';
import { Notice } from './widgets.js';

const SLOW_POLL_MS = 15_000;

function Console({ welcome: { isStandalone, release } }: { welcome: Welcome }) {
  const { value: viewer } = usePolled(() => server.viewer(), null, SLOW_POLL_MS);
  const titles = {
    overview: 'Overview',
    queries: 'Queries',
    sql: 'SQL',
    endpoints: 'Endpoints',
    tables: isStandalone ? 'Tables' : 'Mirror',
  };
  const asked = useEvent(window, 'hashchange', () => location.hash.slice(1));
  const tab = Object.hasOwn(titles, asked) ? asked : 'overview';
  const logOut = (): void => {
    server.logOut().catch(() => undefined);
    login.set(null);
  };
  return (
    <>
      <header class="top">
        <span class="brand" title={`Myriad ${release}`}>
          <img src="icon.svg" alt="" /> Myriad
        </span>
        <nav>
          {Object.entries(titles).map(([name, title]) => (
            <a href={`#${name}`} aria-current={name === tab ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class="muted">{viewer && `${viewer.account} on ${viewer.endpoint}`}</span>
        <button onClick={logOut}>Log out</button>
      </header>
      <main>
        {tab === 'overview' && <OverviewView isStandalone={isStandalone} />}
        {tab === 'queries' && <QueriesView isStandalone={isStandalone} seesAll={viewer?.seesAll} />}
        {tab === 'endpoints' && <EndpointsView isAdministrator={viewer?.isAdministrator} />}
        {tab === 'tables' && <TablesView isStandalone={isStandalone} />}
        {/* Only hidden, so that a statement runs on while its user looks elsewhere. */}
        <SqlView isShown={tab === 'sql'} />
      </main>
    </>
  );
}

function App() {
  const token = useEvent(login, 'change', login.token);
  const { value: welcome, error } = usePolled(() => server.welcome(), token, SLOW_POLL_MS);
  if (!welcome) return <Notice text={error} />;
  return token ? <Console key={token} welcome={welcome} /> : <LoginView welcome={welcome} />;
}

render(<App />, document.body);
