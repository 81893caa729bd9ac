// Gives the components of a cluster's pages its data and the state of the URL.
import { createContext, use } from 'react';
import type { Overview } from '../../shared/api/overview-responses';
import { chooseAxis } from '../../shared/charts/time-axis';
import { findFirstIncident } from '../../shared/domain/report-helpers';
import { useUrlState, type UrlState } from './url-state';

const LIVE_REFRESH_MS = 2000;

/** A live cluster's data is fetched again and again, unless the window has a fixed end. */
export const chooseRefreshMs = (overview: Overview | undefined, url: UrlState): number | false =>
  overview?.live && !url.window.to ? LIVE_REFRESH_MS : false;

export const ClusterContext = createContext<{ cluster: string; overview: Overview } | undefined>(undefined);

export function useCluster() {
  const context = use(ClusterContext);
  const url = useUrlState();
  if (!context) throw new Error('useCluster is for the pages of a cluster');
  const { findings, incidents } = context.overview.report;
  const selectedIncident = incidents.find(({ id }) => id === url.params.incident);
  const incidentOfFinding = incidents.find((incident) => incident.findings.includes(url.params.finding ?? ''));
  return {
    ...context,
    url,
    /** The time that the charts show, or null if the data has no times. */
    axis: chooseAxis(context.overview, url.params.zoom),
    selectedFinding: findings.find(({ id }) => id === url.params.finding),
    selectedIncident,
    /** The incident that the page leads with: that of the linked finding, the linked one, or the first that needs attention. */
    openIncident: incidentOfFinding ?? selectedIncident ?? findFirstIncident(context.overview.report),
    /** The options for a `useApi` query that should follow a live cluster. */
    polling: { refreshMs: () => chooseRefreshMs(context.overview, url) },
  };
}
