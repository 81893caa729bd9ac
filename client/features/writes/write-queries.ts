// The requests about a cluster's writes, which follow the page's zoom and filters, and the links that narrow them.
import { pick } from 'es-toolkit';
import { GROUPINGS, WRITE_FILTER_PARAMS, type Grouping } from '../../../shared/api/routes';
import { formatZoom } from '../../../shared/charts/time-axis';
import { formatExactTerm } from '../../../shared/lib/name-filter';
import { ALL_TIME, SECOND, clipSpans, toRfc3339 } from '../../../shared/lib/time';
import { useApi, type ApiParams } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { writesPath } from '../../lib/page-paths';
import type { PageParams } from '../../lib/url-state';

/** A time that no data reaches, and that a URL can still hold. */
const OPEN_END = ALL_TIME.to - SECOND;

export const listActiveFilters = (params: PageParams): Grouping[] => GROUPINGS.filter((name) => params[name]);

/** The cluster, its revision, the visible time and the write filters, as the API's routes for writes take them. */
export function useWriteParams(): ApiParams<'rates'> {
  const { cluster, url, axis, overview } = useCluster();
  const span = axis && overview.window && (clipSpans([axis], overview.window)[0] ?? axis);
  // Without a zoom the end is left open, so that a live cluster's query stays the same while its data grows.
  const to = span && url.params.zoom ? toRfc3339(span.to) : url.window.to;
  return {
    cluster,
    from: span ? toRfc3339(span.from) : undefined,
    to,
    ...pick(url.params, ['revision', ...WRITE_FILTER_PARAMS]),
  };
}

/**
 * Asks for the counted hours of the window that touch the visible time, if the window has any. An exported file has
 * those of its whole window.
 */
export function useCountedWrites(change?: PageParams, isWanted = true) {
  const { cluster, url, axis, overview, polling } = useCluster();
  // Without a zoom the end is left open, so that a live cluster's query stays the same while its data grows.
  const visible = axis && (overview.live && !url.params.zoom ? { ...axis, to: OPEN_END } : axis);
  const zoom = visible && !offlineData ? formatZoom(visible) : undefined;
  const params = { cluster, ...url.window, zoom, ...pick({ ...url.params, ...change }, WRITE_FILTER_PARAMS) };
  const enabled = isWanted && overview.report.countedWrites > 0;
  const query = useApi('countedWrites', params, { ...polling, enabled });
  return enabled ? query : null;
}

/**
 * Returns a function that gives the address of the Writes page for exactly one value, in groups of `by`. All other
 * filters stay. An exported file cannot filter, and so has no such address.
 */
export function useNarrowedHref(): (filter: Grouping, value: string, by: Grouping) => string | undefined {
  const { cluster, url } = useCluster();
  const kept = pick(url.params, [...WRITE_FILTER_PARAMS, 'sort']);
  return (filter, value, by) =>
    offlineData ? undefined : url.href(writesPath(cluster), { ...kept, [filter]: formatExactTerm(value), by });
}
