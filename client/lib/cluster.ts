import { createContext, use } from 'react';
import type { Overview } from '../../shared/api/responses';
import { chooseAxis } from '../../shared/charts/time-axis';
import type { Finding } from '../../shared/domain/report';
import type { Span } from '../../shared/lib/spans';
import { useView, type View } from './view';

export const LIVE_REFRESH_MS = 2000;

export const ClusterContext = createContext<{ cluster: string; overview: Overview } | null>(null);

export interface ClusterView {
  cluster: string;
  overview: Overview;
  view: View;
  axis: Span | null;
  selected: Finding | undefined;
  /** For a query that should follow a live cluster, unless the window has an end. */
  polling: { every: () => number | false };
}

/** The cluster that the page is about, as the URL asks to see it. */
export function useCluster(): ClusterView {
  const [context, view] = [use(ClusterContext), useView()];
  if (!context) throw new Error('useCluster is for the pages of a cluster');
  const { overview } = context;
  return {
    ...context,
    view,
    axis: chooseAxis(overview, view.params.zoom),
    selected: overview.report.findings.find(({ id }) => id === view.params.finding),
    polling: { every: () => overview.live && !view.window.to && LIVE_REFRESH_MS },
  };
}
