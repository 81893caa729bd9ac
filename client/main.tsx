import './lib/no-eval';
import './styles/mantine.css';
import './styles/page.css';
import './styles/charts.css';
import { MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Route, Router, Switch, useLocation } from 'wouter';
import { ClusterFrame } from './components/ClusterFrame';
import { Shell } from './components/Shell';
import { Empty } from './components/states';
import { embedded, offline } from './lib/place';
import { decodePart, hashRouting } from './lib/view';
import { ClusterPage } from './pages/ClusterPage';
import { ComparePage } from './pages/ComparePage';
import { ClusterEmbed, FleetEmbed } from './pages/EmbedPage';
import { FleetPage } from './pages/FleetPage';
import { HomePage } from './pages/HomePage';
import { ObjectPage } from './pages/ObjectPage';
import { OperatorPage } from './pages/OperatorPage';
import { WritesPage } from './pages/WritesPage';
import { cssVariables, theme } from './theme';

const notFound = <Empty title="There is no page at this address" />;

function ClusterPages({ cluster }: { cluster: string }): ReactNode {
  const [path] = useLocation();
  const [page = '', ...rest] = path.split('/').slice(3).map(decodePart);
  const pages = new Map([
    ['', <ClusterPage key="cluster" />],
    ['writes', <WritesPage key="writes" />],
    ['operators', <OperatorPage key={path} name={rest.join('/')} />],
    ['objects', <ObjectPage key={path} object={rest.join('/')} />],
  ]);
  return <ClusterFrame cluster={cluster}>{pages.get(page) ?? notFound}</ClusterFrame>;
}

const app = embedded ? (
  <main className="embed">
    <Route path="/embed/fleet" component={FleetEmbed} />
    <Route path="/embed/clusters/:cluster/:panel">{(params) => <ClusterEmbed {...params} />}</Route>
  </main>
) : (
  <Shell>
    <Switch>
      <Route path="/" component={HomePage} />
      <Route path="/fleet" component={FleetPage} />
      <Route path="/compare" component={ComparePage} />
      <Route path="/clusters/:cluster/*?">{({ cluster }) => <ClusterPages cluster={cluster} />}</Route>
      <Route>{notFound}</Route>
    </Switch>
  </Shell>
);

// The server may be on this machine, so being offline is no reason not to ask. Failures are shown, not retried.
const client = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});
const asked = embedded ? new URLSearchParams(location.search).get('theme') : null;

createRoot(document.getElementById('root') ?? document.body).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={cssVariables}
    defaultColorScheme="auto"
    forceColorScheme={asked === 'dark' || asked === 'light' ? asked : undefined}
  >
    <QueryClientProvider client={client}>
      <Router {...(offline ? hashRouting : {})}>{app}</Router>
    </QueryClientProvider>
  </MantineProvider>,
);
