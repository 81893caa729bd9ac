// An exported file has no server to give it paths, so its whole address comes after the `#`.
import { useSyncExternalStore } from 'react';
import { offlineData } from './environment';
import { clusterPath } from './page-paths';

/** The path and query string of the current page, on a server or in an exported file. */
export function readAddress(): { pathname: string; search: string } {
  if (!offlineData) return location;
  const [pathname, search = ''] = location.hash.slice(1).split('?');
  return { pathname: pathname || clusterPath(offlineData.cluster), search };
}

function subscribeToHash(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

const navigate = (to: string, options?: { replace?: boolean }): void =>
  location[options?.replace ? 'replace' : 'assign'](`#${to}`);
const useHashSearch = (): string => useSyncExternalStore(subscribeToHash, () => readAddress().search);
const useHashLocation = (): [string, typeof navigate] => [
  useSyncExternalStore(subscribeToHash, () => readAddress().pathname),
  navigate,
];

/** The router's settings for an exported file. */
export const HASH_ROUTING = { hook: useHashLocation, searchHook: useHashSearch, hrefs: (href: string) => `#${href}` };
