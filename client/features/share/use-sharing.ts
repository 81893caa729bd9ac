import { mapValues } from 'es-toolkit';
import type { BriefOverview } from '../../../shared/api/overview-responses';
import type { Finding, Report } from '../../../shared/domain/report';
import { hasDetails } from '../../../shared/domain/report-helpers';
import { renderMarkdownReport } from '../../../shared/format/markdown';
import { parseTime, toRfc3339, wallClock, type Span } from '../../../shared/lib/time';
import { callApi, useGrantInUse, useMayChangeData } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { ALL_CURRENT_DATA, buildChangedLink, type PageParams, type UrlState } from '../../lib/url-state';
import { EARLIEST_TIME } from './granted-window';

/** The page's window as absolute times. An end is missing only if the window has no data with a time. */
const findSharedWindow = ({ report: { range } }: BriefOverview, url: UrlState): Pick<PageParams, 'from' | 'to'> => ({
  from: url.window.from ?? range.from ?? undefined,
  to: url.window.to ?? range.to ?? undefined,
});

/** The window that a new grant opens. For data without times it is everything up to now. */
export function findWindowToGrant(overview: BriefOverview, url: UrlState): Span {
  const { from, to } = findSharedWindow(overview, url);
  return { from: parseTime(from) ?? EARLIEST_TIME, to: parseTime(to) ?? wallClock() };
}

/** The page's window without whatever would hide new data. A start is kept only if the window has no end. */
export const findLiveWindow = ({ window: { from, to, last } }: UrlState): PageParams => ({
  ...ALL_CURRENT_DATA,
  from: to ? undefined : from,
  last,
  grant: undefined,
});

/** A note that is being written is no part of the view. */
const linkTo = (view: PageParams): string => buildChangedLink({ ...view, at: undefined });

/**
 * - `moment`: what the page shows now, whatever data arrives later.
 * - `granted`: the same, with a signed grant that opens it without a login.
 * - `live`: the newest data. It can have no grant, because a grant opens one fixed window.
 */
export type LinkKind = 'moment' | 'granted' | 'live';

/** Makes links to the current view of a cluster. The page's own address never changes. */
export function useSharing(kind: LinkKind = 'moment') {
  const { cluster, overview, url } = useCluster();
  const canPin = useMayChangeData({ needs: 'read' });
  const isGuest = Boolean(useGrantInUse());
  const { from, to } = findSharedWindow(overview, url);
  const obtainGrant = async (): Promise<string | undefined> => {
    // Someone who reads by a grant cannot have another one signed, and can only pass theirs on.
    if (isGuest) return url.params.grant;
    const body = mapValues(findWindowToGrant(overview, url), toRfc3339);
    return (await callApi('grant', { cluster }, { body })).grant;
  };
  /** Keeps the window's data from expiring, and returns the URL parameters of its times and revision. */
  const pinWindow = async (): Promise<PageParams> => {
    const window = { from, to, last: undefined, revision: String(overview.revision) };
    if (overview.live && canPin && from) await callApi('pin', { cluster }, { body: { from, to } });
    return { ...window, grant: kind === 'granted' ? await obtainGrant() : undefined };
  };
  const obtainWindow = async (): Promise<PageParams> => (kind === 'live' ? findLiveWindow(url) : pinWindow());
  const buildLink = async (change?: PageParams): Promise<string> => linkTo({ ...(await obtainWindow()), ...change });
  const obtainWholeReport = async (): Promise<Report> => {
    const { findings } = overview.report;
    if (findings.every(hasDetails)) return { ...overview.report, findings };
    return callApi('report', { cluster, from, to, revision: String(overview.revision) });
  };
  /** The report, or only one finding. An exported file's address is of no use to anyone else, so it gives no link. */
  async function buildMarkdown(only?: Finding): Promise<string> {
    // The figures are those of this moment, so their link never follows live data.
    const link = offlineData ? undefined : linkTo(await pinWindow());
    const report = only ? { ...overview.report, findings: [only] } : await obtainWholeReport();
    return renderMarkdownReport(report, { url: link, only });
  }
  return { obtainWindow, buildLink, buildMarkdown };
}
