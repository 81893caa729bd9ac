// Works out who was recorded when: which API server's writes, and which operator's changes of condition.
import { memoize, union } from 'es-toolkit';
import {
  findWatchedSpans,
  type CoverageFact,
  type CoverageSignal,
  type SourceKind,
  type StatusFact,
} from '../../shared/domain/facts';
import type { Captured, ClusterModel } from '../../shared/domain/model';
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import { listFoldedSaves } from '../../shared/domain/repeated-saves';
import { findSubjectKind } from '../../shared/domain/subject-kinds';
import { API_SERVERS, type ApiServer } from '../../shared/domain/writes/api-servers';
import { groupBy } from '../../shared/lib/lists';
import { ALL_TIME, clipSpans, findGaps, mergeSpans, type Span } from '../../shared/lib/time';
import type { DatedCapture } from './captures/date-captures';

/** Says whose audit log a file of a capture is. */
export type AuditLogLookup = (capture: number, path: string) => ApiServer;

/** When each sort of source would have shown a change of one object's status. */
export interface StatusCoverage extends Record<CoverageSignal, Span[]> {
  /** When any of them would have. */
  watched: Span[];
}

export interface Coverage extends Pick<ClusterModel, 'coverage' | 'writeCoverage' | 'unnamedOperatorCoverage'> {
  forObject: (object: string) => StatusCoverage;
}

/** A source of condition changes, with the keys of the operators that it is about. Null stands for all of them. */
type ConditionRecording = { fact: Captured<CoverageFact>; objects: Set<string> | null };

const CI_MONITOR: SourceKind[] = ['monitor', 'span'];

const selectCoverage = ({ facts }: DatedCapture, signal: CoverageSignal): Captured<CoverageFact>[] =>
  facts.filter((fact) => fact.kind === 'coverage').filter((fact) => fact.signal === signal);

/** A recording of operators says nothing about a node or a pod beside them. */
const listOperators = (statuses: readonly StatusFact[]): Set<string> =>
  new Set(statuses.map(({ object }) => object).filter((object) => !findSubjectKind(object)));

function listConditionRecordings(dated: DatedCapture): ConditionRecording[] {
  const coverageFacts = selectCoverage(dated, 'conditions');
  const statuses = coverageFacts.length > 0 ? dated.facts.filter((fact) => fact.kind === 'status') : [];
  const paths = new Set(coverageFacts.map(({ path }) => path));
  const foldedSaves = statuses.flatMap((fact) => listFoldedSaves(fact, (path) => paths.has(path)));
  const byPath = groupBy([...statuses, ...foldedSaves], ({ path }) => path);
  const inCapture = listOperators(statuses);
  return coverageFacts.map((fact) => {
    const own = byPath.get(fact.path) ?? [];
    const [hasEvents, hasIntervals] = [
      own.some(({ via }) => via === 'event'),
      own.some(({ via }) => CI_MONITOR.includes(via)),
    ];
    // The CI monitor watches every operator, and may name none. Unlike events, it says exactly when it ran.
    if (hasIntervals || (own.length === 0 && fact.slack === 0)) return { fact, objects: null };
    // Events are saved for the whole cluster, in a file for each namespace. A table or a metric shows only its own rows.
    return {
      fact,
      objects: hasEvents || own.length === 0 ? inCapture : listOperators(own),
    };
  });
}

/** A log's coverage extends over quiet periods, so it must not fill a gap in which a watch is known to have been down. */
function clipToOutsideWatch(spans: readonly Span[], watch: readonly Span[]): Span[] {
  const [first, last] = [watch[0], watch.at(-1)];
  const outsideWatch = findGaps(first && last ? [{ from: first.from, to: last.to }] : [], ALL_TIME);
  return outsideWatch.flatMap((span) => clipSpans(spans, span));
}

export function buildCoverage(captures: readonly DatedCapture[], findApiServer: AuditLogLookup): Coverage {
  const logs = captures.flatMap((dated) => selectCoverage(dated, 'writes'));
  const logsByServer = groupBy(logs, ({ capture, path }) => findApiServer(capture, path));
  const mainLogs = logsByServer.get('kube-apiserver') ?? [];
  const mergeLogs = (server: ApiServer) => mergeSpans(union(mainLogs, logsByServer.get(server) ?? []));
  // Only an audit log with bodies shows what a write did to an operator's status.
  const withBodies = captures.filter(({ facts }) =>
    facts.some((fact) => fact.kind === 'status' && fact.via === 'audit'),
  );
  const idsWithBodies = new Set(withBodies.map(({ capture }) => capture.id));
  const writes = mergeSpans(mainLogs.filter(({ capture }) => idsWithBodies.has(capture)));
  const watches = captures.flatMap((dated) => selectCoverage(dated, 'watch'));
  const findWatch = memoize((resource: string) => findWatchedSpans(watches, resource));
  const recordings = captures.flatMap(listConditionRecordings);
  const coverWith = (resource: string, isIncluded: (recording: ConditionRecording) => boolean): StatusCoverage => {
    const watch = findWatch(resource);
    // No subject's status is read from an audited body.
    const audited = findSubjectKind(resource) ? [] : clipToOutsideWatch(writes, watch);
    const conditions = mergeSpans(recordings.filter(isIncluded).map(({ fact }) => fact));
    return { writes, watch, conditions, watched: mergeSpans([...conditions, ...watch, ...audited]) };
  };
  const ofOperators = coverWith(CLUSTER_OPERATORS, () => true);
  return {
    coverage: { writes: mergeSpans(logs), conditions: ofOperators.watched, watch: ofOperators.watch },
    writeCoverage: Object.fromEntries(
      API_SERVERS.map((server) => [server, mergeLogs(server)]),
    ) as Coverage['writeCoverage'],
    unnamedOperatorCoverage: coverWith(CLUSTER_OPERATORS, ({ objects }) => objects === null).conditions,
    forObject: (object) => coverWith(parseObjectKey(object).resource, ({ objects }) => objects?.has(object) ?? true),
  };
}
