// Puts captures and the results of imports into words, for the pages and the command line alike.
import { compact } from 'es-toolkit';
import type { ImportResult } from '../api/import-responses';
import type { CaptureSummary } from '../domain/report';
import { SECOND, parseTime } from '../lib/time';
import { formatRange } from './report-text';
import { formatTime, type TimeZone } from './times';
import { formatCount, formatDuration, formatList } from './values';

/** How each sort of capture time is known. */
export const TIME_BASIS_TEXT: Record<CaptureSummary['timeBasis'], string> = {
  stated: 'stated in the data',
  given: 'given by a user',
  estimated: 'estimated from the newest time in it',
  records: 'from its records',
  assumed: 'assumed to be newer than the captures before it',
  unknown: 'nothing in it has a time',
};

/** A capture of dated records is described by their span, and any other by the time at which it was taken. */
export function formatCaptureTime({ time, timeBasis, covers }: CaptureSummary, zone: TimeZone = 'utc'): string {
  const at = parseTime(time);
  if (timeBasis === 'records') return formatRange(covers, zone);
  if (at === null) return 'No time';
  return `${timeBasis === 'estimated' ? 'No earlier than ' : ''}${formatTime(at, zone, SECOND)}`;
}

/** Such as "31 operators, 12 kinds of object and the audit log of kube-apiserver". */
export function formatCaptureCoverage({ covers }: CaptureSummary): string {
  const { operators, resources, apiServers, conditionSeconds, notes } = covers;
  const parts = compact([
    operators > 0 && formatCount(operators, 'operator'),
    conditionSeconds > 0 && `${formatDuration(conditionSeconds * SECOND)} of condition changes`,
    resources > 0 && formatCount(resources, 'other kind of object', 'other kinds of object'),
    notes > 0 && formatCount(notes, 'event or log line', 'events and log lines'),
    covers.hasWriteCounts && 'hourly counts of writes',
    ...apiServers.map((server) => `the audit log of ${server}`),
  ]);
  return formatList(parts, parts.length) || 'Nothing that a rule reads';
}

/** What could not be read, or an empty string. */
export function formatCaptureProblems({ damaged, unread, replacedBy }: CaptureSummary): string {
  if (replacedBy !== null) return `It is cut off, and capture ${replacedBy} is used in its place.`;
  if (damaged.length > 0) return `Cut off or damaged: ${formatList(damaged)}.`;
  return unread > 0 ? `${formatCount(unread, 'record')} could not be read.` : '';
}

/** Such as "added 120 writes and 3 other facts", "added 3 facts" or "nothing new". */
export function formatAdded({ writes, facts }: ImportResult['added']): string {
  if (writes > 0) return `added ${formatCount(writes, 'write')} and ${formatCount(facts, 'other fact')}`;
  return facts > 0 ? `added ${formatCount(facts, 'fact')}` : 'nothing new';
}
