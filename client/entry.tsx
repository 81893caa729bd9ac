// Starts the app: its styles, its providers and the page for each address.
import './styles/mantine.css';
import './styles/base.css';
import { MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Route, Router, Switch, useLocation } from 'wouter';
import { AppFrame } from './features/app/AppFrame';
import { ClusterFrame } from './features/cluster/ClusterFrame';
import { OverviewPage } from './features/cluster/OverviewPage';
import { ComparePage } from './features/compare/ComparePage';
import { ClusterEmbed } from './features/embed/ClusterEmbed';
import { FleetEmbed } from './features/embed/FleetEmbed';
import { FleetFindingEmbed } from './features/embed/FleetFindingEmbed';
import { FleetFindingPage } from './features/fleet-finding/FleetFindingPage';
import { FleetSearchPage } from './features/fleet-search/FleetSearchPage';
import { FleetPage } from './features/fleet/FleetPage';
import { HomePage } from './features/home/HomePage';
import { ImportsProvider } from './features/import/ImportsProvider';
import { TrackedIncidentPage } from './features/incidents/TrackedIncidentPage';
import { KnownIssuesPage } from './features/known-issues/KnownIssuesPage';
import { ObjectPage } from './features/object/ObjectPage';
import { OperatorPage } from './features/operator/OperatorPage';
import { WritesPage } from './features/writes/WritesPage';
import { isEmbedded, offlineData } from './lib/environment';
import { HASH_ROUTING } from './lib/hash-routing';
import { decodePathSegment } from './lib/page-paths';
import { readUrlParams } from './lib/url-state';
import { THEME_SETTINGS } from './styles/theme';
import { NotFoundPage } from './ui/NotFoundPage';

const notFound = <NotFoundPage />;

/** Chooses a cluster's page by the part of the path after `/clusters/NAME`. */
function ClusterSubpage() {
  const [path] = useLocation();
  const [page = '', ...nameSegments] = path.split('/').slice(3).map(decodePathSegment);
  if (page === '') return <OverviewPage />;
  if (page === 'writes') return <WritesPage />;
  if (page === 'operators') return <OperatorPage key={path} name={nameSegments.join('/')} />;
  if (page === 'objects') return <ObjectPage key={path} objectKey={nameSegments.join('/')} />;
  return notFound;
}

const embedRoutes = (
  <main data-embed>
    <Route path="/embed/fleet" component={FleetEmbed} />
    <Route path="/embed/fleet/finding" component={FleetFindingEmbed} />
    <Route path="/embed/clusters/:cluster/:panel">{(params) => <ClusterEmbed {...params} />}</Route>
  </main>
);

const appRoutes = (
  <AppFrame>
    <ImportsProvider>
      <Switch>
        <Route path="/" component={HomePage} />
        <Route path="/fleet/search" component={FleetSearchPage} />
        <Route path="/fleet" component={FleetPage} />
        <Route path="/fleet/finding" component={FleetFindingPage} />
        <Route path="/compare" component={ComparePage} />
        <Route path="/clusters/:cluster/incidents/:id">{(params) => <TrackedIncidentPage {...params} />}</Route>
        <Route path="/fleet/known-issues" component={KnownIssuesPage} />
        <Route path="/clusters/:cluster/*?">
          {({ cluster }) => <ClusterFrame cluster={cluster} page={<ClusterSubpage />} />}
        </Route>
        <Route>{notFound}</Route>
      </Switch>
    </ImportsProvider>
  </AppFrame>
);

// The server may be on this machine, so requests are sent even without a network. Failures are shown, not retried.
const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});
const forceColorScheme = isEmbedded ? readUrlParams().theme : undefined;

createRoot(document.getElementById('root') ?? document.body).render(
  <MantineProvider {...THEME_SETTINGS} forceColorScheme={forceColorScheme}>
    <QueryClientProvider client={queryClient}>
      <Router {...(offlineData && HASH_ROUTING)}>{isEmbedded ? embedRoutes : appRoutes}</Router>
    </QueryClientProvider>
  </MantineProvider>,
);
