// The writes that APIRequestCounts show in the hours that no audit log covers, for a chart and a table.
import { sumBy } from 'es-toolkit';
import type { CountedWrites } from '../../shared/api/counted-responses';
import type { WriteFilter } from '../../shared/api/routes';
import type { ClusterModel } from '../../shared/domain/model';
import { isHeartbeatObject } from '../../shared/domain/object-keys';
import { startOfHour, type CountedHour } from '../../shared/domain/writes/request-counts';
import { groupBy } from '../../shared/lib/lists';
import { ALL_TIME, enclosingSpan, findGaps, totalDuration, type Span } from '../../shared/lib/time';
import { groupCountRows, listCountRows, selectCountedHours, type CountRow } from '../evaluate/window/counted-writers';
import { filterRecords, type RecordKind } from './filter-records';
import { DEFAULT_SERIES_COUNT, keepTopSeries } from './write-rates';

/** An APIRequestCount names no namespace, object or response code. */
const COUNT_ROWS: RecordKind<CountRow> = {
  fields: {
    user: ({ user }) => user,
    manager: ({ manager }) => manager,
    resource: ({ resource }) => resource,
    verb: ({ verb }) => verb,
  },
  isHeartbeat: ({ resource }) => isHeartbeatObject(resource, ''),
  countWrites: ({ writes }) => writes,
};
/** A log begins and ends with a request, so even a complete one leaves this share of an hour uncovered. */
const MAX_UNCOVERED_SHARE = 0.05;

const encloseSpans = (spans: readonly Span[]): Span | null =>
  enclosingSpan(spans.flatMap(({ from, to }) => [from, to]));

/** The counts of all resources in one hour. */
type Hour = Span & { parts: CountedHour[] };

/** The kube-apiserver counts the requests, so only its audit log has the same ones. */
function listUnloggedHours(model: ClusterModel, window: Span): Hour[] {
  const byStart = groupBy(selectCountedHours(model, window), ({ from }) => startOfHour(from));
  const isUnlogged = (hour: Span): boolean =>
    totalDuration(findGaps(model.writeCoverage['kube-apiserver'], hour)) > MAX_UNCOVERED_SHARE * totalDuration([hour]);
  return [...byStart.values()]
    .map((parts) => ({ ...(encloseSpans(parts) ?? ALL_TIME), parts }))
    .filter(isUnlogged)
    .toSorted((a, b) => a.from - b.from);
}

const sumRows = (rows: readonly CountRow[]): number => sumBy(rows, ({ writes }) => writes);

function describeGroup(name: string, rows: readonly CountRow[], busiestOf: 'user' | 'resource') {
  const [busiest] = groupCountRows(rows, busiestOf);
  return { name, writes: sumRows(rows), busiest: busiest?.name ?? '', busiestWrites: busiest?.writes ?? 0 };
}

function countPerHour(rows: readonly CountRow[], hours: readonly Span[]): number[] {
  const byStart = groupBy(rows, ({ from }) => startOfHour(from));
  return hours.map(({ from }) => sumRows(byStart.get(startOfHour(from)) ?? []));
}

const listTotals = (rows: readonly CountRow[], by: 'manager' | 'verb'): CountedWrites['managers'] =>
  [...groupBy(rows, (row) => row[by])]
    .map(([name, own]) => ({ name, writes: sumRows(own) }))
    .toSorted((a, b) => b.writes - a.writes);

/** The hours lie wholly in the window, which a share link must not see beyond. Of those, `zoom` keeps all that it touches. */
export function queryCountedWrites(
  model: ClusterModel,
  window: Span,
  filter: WriteFilter,
  zoom: Span | null = null,
): CountedWrites {
  const all = listUnloggedHours(model, window);
  const shown = all.filter(({ from, to }) => !zoom || (from < zoom.to && to > zoom.from));
  const hours = shown.map(({ from, to }) => ({ from, to }));
  const { passed, ...leftOut } = filterRecords(listCountRows(shown.flatMap(({ parts }) => parts)), filter, COUNT_ROWS);
  const users = groupCountRows(passed, 'user').map(({ name, rows }) => ({
    ...describeGroup(name, rows, 'resource'),
    counts: countPerHour(rows, hours),
  }));
  const allSeries = users.map(({ name, writes, counts }) => ({ name, other: false, total: writes, counts }));
  return {
    available: encloseSpans(all),
    hours,
    series: keepTopSeries(allSeries, users.length, DEFAULT_SERIES_COUNT),
    users,
    resources: groupCountRows(passed, 'resource').map(({ name, rows }) => describeGroup(name, rows, 'user')),
    managers: listTotals(passed, 'manager'),
    verbs: listTotals(passed, 'verb'),
    ...leftOut,
  };
}
