// The URL is the only copy of what a page shows. Its parameters are a public interface: see docs/sharing.md.
import { pick } from 'es-toolkit';
import { useLocation, useSearch } from 'wouter';
import type { QueryParamName } from '../../shared/api/route-schemas';
import { GROUPINGS, SORT_KEYS, type Grouping, type SortKey, type UrlParams } from '../../shared/api/routes';
import { parseDuration, parseTime } from '../../shared/lib/time';
import { encodeUrlParams } from './encode-url-params';
import { offlineData } from './environment';
import { readAddress } from './hash-routing';

export { encodeUrlParams };

export type TextParamName =
  | Grouping
  | QueryParamName<'overview'>
  | QueryParamName<'compare'>
  | QueryParamName<'fleetSearch'>
  | QueryParamName<'fleet'>
  | QueryParamName<'fleetFinding'>
  | ('day' | 'reason' | 'breakdown')
  | ('health' | 'source' | 'release' | 'label')
  | ('operators' | 'zoom' | 'finding' | 'incident' | 'at' | 'grant' | 'clusters' | 'unfold');

/** The parameters in a page's URL. */
export type PageParams = Partial<Record<TextParamName, string>> & {
  by?: Grouping;
  sort?: SortKey;
  heartbeats?: 'true';
  evidence?: 'open';
  theme?: 'light' | 'dark';
};

export interface UrlState {
  params: PageParams;
  /** The time window and the revision of the data that are judged. The zoom is apart, and only moves the time axis. */
  window: Pick<PageParams, QueryParamName<'overview'>>;
  /** Changes parameters in a new history entry. An undefined value removes its parameter. */
  push: (change: PageParams) => void;
  /** Changes parameters in the current history entry, as typing does. It returns the page's new, full URL. */
  replace: (change: PageParams) => string;
  /** The address of another page of the cluster, with the same window, revision, zoom and grant. */
  href: (path: string, extraParams?: PageParams) => string;
}

/** The change that leaves a link's window and revision for all the data that the cluster has now. */
export const ALL_CURRENT_DATA: PageParams = {
  revision: undefined,
  from: undefined,
  to: undefined,
  last: undefined,
  zoom: undefined,
};

/** Whether the URL limits the time that is judged. An exported file has only the one window that it was made with. */
export const hasTimeWindow = ({ window: { from, to, last } }: UrlState): boolean =>
  !offlineData && Boolean(from ?? to ?? last);

const WHOLE_NUMBER = /^\d{1,15}$/;

const keepWholeNumber = (text = ''): string | undefined => (WHOLE_NUMBER.test(text) ? text : undefined);
const readRawParams = (): UrlParams => Object.fromEntries(new URLSearchParams(readAddress().search));

/** An invalid value is dropped, so that a damaged link still opens. */
function decodeUrlParams(raw: UrlParams): PageParams {
  return {
    ...raw,
    from: parseTime(raw.from) === null ? undefined : raw.from,
    to: parseTime(raw.to) === null ? undefined : raw.to,
    last: parseDuration(raw.last ?? '') === null ? undefined : raw.last,
    revision: keepWholeNumber(raw.revision),
    beforeRevision: keepWholeNumber(raw.beforeRevision),
    afterRevision: keepWholeNumber(raw.afterRevision),
    by: GROUPINGS.find((grouping) => grouping === raw.by),
    sort: SORT_KEYS.find((key) => key === raw.sort),
    heartbeats: raw.heartbeats === 'true' ? 'true' : undefined,
    evidence: raw.evidence ? 'open' : undefined,
    theme: raw.theme === 'light' || raw.theme === 'dark' ? raw.theme : undefined,
  };
}

let lastDecoded: { search: string; params: PageParams } | undefined;

/** Decodes the current URL, once for all the rows of a page that ask. */
export function readUrlParams(): PageParams {
  const { search } = readAddress();
  if (lastDecoded?.search !== search) lastDecoded = { search, params: decodeUrlParams(readRawParams()) };
  return lastDecoded.params;
}

/** The current path and query with a change applied. All other parameters stay exactly as they are. */
export const buildChangedAddress = (change: PageParams): string =>
  readAddress().pathname + encodeUrlParams({ ...readRawParams(), ...change });

/** A link to the current page with a change applied. The page itself stays as it is. */
export const buildChangedLink = (change: PageParams): string => location.origin + buildChangedAddress(change);

export function useUrlState(): UrlState {
  const [, navigate] = useLocation();
  // This only subscribes to changes. The router's value is not used because it is already partly decoded.
  useSearch();
  const params = readUrlParams();
  const window = pick(params, ['from', 'to', 'last', 'revision']);
  return {
    params,
    window,
    push: (change) => navigate(buildChangedAddress(change)),
    replace(change) {
      navigate(buildChangedAddress(change), { replace: true });
      return location.href;
    },
    href: (path, extra) => path + encodeUrlParams({ ...window, zoom: params.zoom, grant: params.grant, ...extra }),
  };
}
