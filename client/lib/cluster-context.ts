// Gives the components of a cluster's pages its data and the state of the URL.
import { createContext, use } from 'react';
import type { BriefOverview } from '../../shared/api/overview-responses';
import { chooseAxis } from '../../shared/charts/time-axis';
import { findFirstIncident } from '../../shared/domain/report-helpers';
import { useUrlState, type PageParams, type UrlState } from './url-state';

const LIVE_REFRESH_MS = 2000;

/** A live cluster's data is fetched again and again, unless the window has a fixed end. */
export const chooseRefreshMs = (overview: BriefOverview | undefined, url: UrlState): number | false =>
  overview?.live && !url.window.to ? LIVE_REFRESH_MS : false;

/** `params` are those of the URL. The provider works this out once, since every row of a page asks for it. */
export function buildClusterContext(
  cluster: string,
  overview: BriefOverview,
  params: Pick<PageParams, 'zoom' | 'finding' | 'incident'>,
) {
  const { findings, incidents } = overview.report;
  const selectedIncident = incidents.find(({ id }) => id === params.incident);
  const incidentOfFinding = incidents.find((incident) => incident.findings.includes(params.finding ?? ''));
  return {
    cluster,
    overview,
    /** The time that the charts show, or null if the data has no times. */
    axis: chooseAxis(overview, params.zoom),
    selectedFinding: findings.find(({ id }) => id === params.finding),
    selectedIncident,
    /** The incident that the page leads with: that of the linked finding, the linked one, or the first that needs attention. */
    openIncident: incidentOfFinding ?? selectedIncident ?? findFirstIncident(overview.report),
  };
}

export const ClusterContext = createContext<ReturnType<typeof buildClusterContext> | undefined>(undefined);

export function useCluster() {
  const context = use(ClusterContext);
  const url = useUrlState();
  if (!context) throw new Error('useCluster is for the pages of a cluster');
  return {
    ...context,
    url,
    /** The options for a `useApi` query that should follow a live cluster. */
    polling: { refreshMs: () => chooseRefreshMs(context.overview, url) },
  };
}
