// The URL is the only copy of the view. Its parameters are a public interface: see docs/sharing.md.
import { useSyncExternalStore } from 'react';
import { useLocation, useSearch } from 'wouter';
import type { UrlParams } from '../../shared/api/routes';
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import { parseDuration, parseTime } from '../../shared/lib/time';
import { offline } from './place';

/** What stays the same from one page of a cluster to the next. */
const CARRIED = ['from', 'to', 'last', 'zoom', 'grant'];

export function searchOf(params: UrlParams): string {
  const pairs = Object.entries(params).flatMap(([key, value]) => (value ? [[key, value]] : []));
  // Times stay readable in a chat message.
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}`.replaceAll('%3A', ':').replaceAll('%7E', '~') : '';
}

const onHashChange = (notify: () => void): (() => void) => {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
};
const useHash = (): string[] => useSyncExternalStore(onHashChange, () => location.hash.slice(1)).split('?');

/** A file has no paths, so there the whole address lives behind the `#`. */
export const hashRouting = {
  hook: function useHashPath(): [string, (to: string, options?: { replace?: boolean }) => void] {
    return [
      useHash()[0] || `/clusters/${offline?.cluster}`,
      (to, options) => location[options?.replace ? 'replace' : 'assign'](`#${to}`),
    ];
  },
  searchHook: function useHashSearch(): string {
    return useHash()[1] ?? '';
  },
  hrefs: (href: string): string => `#${href}`,
};

const rawSearch = (): string => (offline ? (location.hash.split('?')[1] ?? '') : location.search);
const current = (): UrlParams => Object.fromEntries(new URLSearchParams(rawSearch()));

export interface View {
  params: UrlParams;
  /** The window that is judged. A mangled link loses the bad part and still opens. */
  window: UrlParams;
  /** Undefined removes a parameter. Typing replaces the history entry; all else adds one. */
  set: (change: UrlParams, options?: { replace?: boolean }) => void;
  /** An address that keeps the window. */
  href: (path: string, more?: UrlParams) => string;
}

export function useView(): View {
  const [, navigate] = useLocation();
  // Only to follow changes: the router's own copy is partly decoded.
  useSearch();
  const params = current();
  const valid = (key: string, parse: (text: string) => number | null): string | undefined =>
    parse(params[key] ?? '') === null ? undefined : params[key];
  return {
    params,
    window: { from: valid('from', parseTime), to: valid('to', parseTime), last: valid('last', parseDuration) },
    set(change, options) {
      const path = offline ? location.hash.slice(1).split('?')[0] || `/clusters/${offline.cluster}` : location.pathname;
      navigate(path + searchOf({ ...current(), ...change }), options);
    },
    href: (path, more) => path + searchOf({ ...Object.fromEntries(CARRIED.map((key) => [key, params[key]])), ...more }),
  };
}

export const clusterPath = (cluster: string): string => `/clusters/${encodeURIComponent(cluster)}`;

export const operatorPath = (cluster: string, name: string): string =>
  `${clusterPath(cluster)}/operators/${encodeURIComponent(name)}`;

export const objectPath = (cluster: string, key: string): string =>
  `${clusterPath(cluster)}/objects/${key.split('/').map(encodeURIComponent).join('/')}`;

/** The page that says most about an object. */
export const pathOf = (cluster: string, key: string): string =>
  parseObjectKey(key).resource === CLUSTER_OPERATORS
    ? operatorPath(cluster, parseObjectKey(key).name)
    : objectPath(cluster, key);

/** The router leaves reserved characters in a path's parts encoded. */
export function decodePart(part = ''): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
