// Puts the writes that APIRequestCounts show into words, for the pages and the exported documents alike.
import type { CountedWrites } from '../api/counted-responses';
import type { Report } from '../domain/report';
import { writerName } from '../domain/writes/writers';
import { formatList } from './values';

const MAX_LISTED_USERS = 8;

export const COUNTED_WRITES_CAVEAT =
  'Hourly and incomplete: APIRequestCounts name only the busiest users of each resource, and count refused writes too.';

export const formatUser = (user: string): string => writerName({ user, manager: '' });

/** A chart has room only for a service account's own name, unless that is `default` or another user has it too. */
export function listShortNames(series: readonly { name: string }[]): string[] {
  const names = series.map(({ name }) => name.replace(/^system:serviceaccount:[^:]{1,253}:/, ''));
  const isTelling = (name: string): boolean => name !== 'default' && names.indexOf(name) === names.lastIndexOf(name);
  return names.map((name, index) => (isTelling(name) ? name : formatUser(series[index]?.name ?? '')));
}

/** The kube-apiserver's audit log has every write, so with one the counts are not listed. */
export function listBusiestCountedWriters({ countedWriters, signals }: Report) {
  const writers = signals.writeSecondsByServer?.['kube-apiserver'] === undefined ? countedWriters : [];
  const rows = writers
    .slice(0, MAX_LISTED_USERS)
    .map(({ user, writes, busiestResource }): [string, number, string] => [formatUser(user), writes, busiestResource]);
  return { rows, omitted: writers.length - rows.length };
}

export function explainNoCounts({ hours, inapplicableFilters }: CountedWrites): string {
  if (inapplicableFilters.length > 0)
    return `APIRequestCounts cannot be filtered by ${formatList(inapplicableFilters, Infinity, 'or')}.`;
  if (hours.length === 0) return 'APIRequestCounts have no hour in the time that is shown.';
  return 'The filters or the heartbeat switch hide all writes that APIRequestCounts show.';
}
