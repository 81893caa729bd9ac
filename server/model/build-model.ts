// Derives a cluster's model from its captures. Only for data without any time does their order matter.
import { compact, partition, sortBy, uniq } from 'es-toolkit';
import type { Fact, NoteFact, SnapshotFact } from '../../shared/domain/facts';
import type { Captured, CapturedFact, ClusterModel } from '../../shared/domain/model';
import { CLUSTER_SERVICE_VERSIONS, objectKey, parseObjectKey } from '../../shared/domain/object-keys';
import { areFoldsUninterrupted, foldSaves, unfoldSaves } from '../../shared/domain/repeated-saves';
import { findSubjectKind } from '../../shared/domain/subject-kinds';
import { refusalGroupKey } from '../../shared/domain/writes/refusals';
import { compareText, groupBy } from '../../shared/lib/lists';
import { enclosingSpan, spanContains, type Span } from '../../shared/lib/time';
import { buildOperators } from './build-operators';
import { buildSubject } from './build-subject';
import { listExcerpts } from './captures/captured-excerpts';
import { combineCaptures } from './captures/combine-captures';
import type { DatedCapture } from './captures/date-captures';
import { isOnlyContext } from './captures/date-context';
import { dropRereadLines } from './captures/reread-lines';
import { buildContext } from './context-timeline';
import { buildCountedHours } from './counted-hours';
import { buildCoverage, type AuditLogLookup } from './coverage';
import { addCsvHistory } from './csv-history';
import { resolveClusterScopedOwners } from './ownership';

function selectFacts<K extends Fact['kind']>(facts: readonly CapturedFact[], kind: K) {
  return facts.filter((fact): fact is Captured<Extract<Fact, { kind: K }>> => fact.kind === kind);
}

/** Corrects the keys in notes. A log line often gives no namespace, or only that of the Pod that logged it. */
function resolveNamespaces(notes: Captured<NoteFact>[], snapshots: SnapshotFact[]): Captured<NoteFact>[] {
  const hasNamespace = (key: string): boolean => parseObjectKey(key).namespace !== '';
  const dropNamespace = (key: string): string => objectKey(parseObjectKey(key).resource, '', parseObjectKey(key).name);
  const knownKeys = new Set(snapshots.flatMap(({ object, related = [] }) => [object, ...related]));
  const clusterScoped = new Set([...knownKeys].filter((key) => !hasNamespace(key)).map(dropNamespace));
  const allKeys = uniq([...knownKeys, ...notes.map(({ object }) => object)]);
  const namespaced = groupBy(allKeys.filter(hasNamespace), dropNamespace);
  return notes.map((note) => {
    const { resource, namespace, name } = parseObjectKey(note.object);
    const bareKey = objectKey(resource, '', name);
    const isClusterScoped = clusterScoped.has(bareKey) && !knownKeys.has(note.object);
    // If the note names no object, the key that reports give it ends after the namespace.
    if (isClusterScoped) return { ...note, object: name ? bareKey : `${resource}/-/` };
    // A missing namespace is filled in only if just one object has that resource and name.
    const [match, secondMatch] = namespaced.get(bareKey) ?? [];
    return !namespace && match && !secondMatch ? { ...note, object: match } : note;
  });
}

/** A CSV that is stuck does not change, so only its watch's coverage shows that its phase lasts. */
function addWatchedUntil(snapshot: Captured<SnapshotFact>, watch: readonly Span[]): Captured<SnapshotFact> {
  const { via, phases, at } = snapshot;
  const span = via === 'watch' && phases && at !== null && watch.find((candidate) => spanContains(candidate, at));
  return span ? { ...snapshot, watchedUntil: span.to } : snapshot;
}

const compareSnapshots = (a: Captured<SnapshotFact>, b: Captured<SnapshotFact>): number =>
  a.order - b.order ||
  (a.at ?? a.saved?.to ?? a.assumedAt ?? 0) - (b.at ?? b.saved?.to ?? b.assumedAt ?? 0) ||
  (a.latest ?? 0) - (b.latest ?? 0) ||
  // Of two copies of one version, the whole one counts as the later.
  Number(!a.isRecovered) - Number(!b.isRecovered) ||
  a.capture - b.capture ||
  compareText(a.path, b.path) ||
  a.line - b.line;

function buildSnapshotHistory(ofOneObject: readonly Captured<SnapshotFact>[]): Captured<SnapshotFact>[] {
  const addHistory = (snapshots: readonly Captured<SnapshotFact>[]) =>
    addCsvHistory(snapshots.toSorted(compareSnapshots));
  return areFoldsUninterrupted(ofOneObject) ? addHistory(ofOneObject) : foldSaves(addHistory(unfoldSaves(ofOneObject)));
}

const compareNotes = (a: NoteFact, b: NoteFact): number =>
  (a.at ?? 0) - (b.at ?? 0) || compareText(a.object + a.message, b.object + b.message);

export function buildModel(captures: readonly DatedCapture[], findApiServer: AuditLogLookup): ClusterModel {
  const assumptions = new Set(captures.flatMap((capture) => capture.assumptions));
  const facts = combineCaptures(dropRereadLines(captures), assumptions);
  const { forObject, ...coverages } = buildCoverage(captures, findApiServer);
  const [subjectFacts, operatorFacts] = partition(
    selectFacts(facts, 'status'),
    ({ object }) => findSubjectKind(object) !== undefined,
  );
  const operatorModel = buildOperators(operatorFacts, selectFacts(facts, 'quote'), forObject, assumptions);
  const { operators, clusterVersion, installFailure } = operatorModel;
  const factsBySubject = sortBy([...groupBy(subjectFacts, ({ object }) => object)], [([object]) => object]);
  const subjects = new Map(factsBySubject.map(([key, own]) => [key, buildSubject(key, own, forObject(key))]));
  const csvWatch = forObject(CLUSTER_SERVICE_VERSIONS).watch;
  const snapshotFacts = resolveClusterScopedOwners(selectFacts(facts, 'snapshot')).map((snapshot) =>
    addWatchedUntil(snapshot, csvWatch),
  );
  const snapshotsByObject = [...groupBy(snapshotFacts, ({ object }) => object)].toSorted(([a], [b]) =>
    compareText(a, b),
  );
  const snapshots = new Map(snapshotsByObject.map(([object, own]) => [object, buildSnapshotHistory(own)]));
  const notes = resolveNamespaces(selectFacts(facts, 'note'), snapshotFacts).toSorted(compareNotes);
  const context = buildContext(selectFacts(facts, 'context'));
  const countedHours = buildCountedHours(captures, assumptions);
  const listings = selectFacts(facts, 'listing');
  const saveTimes = uniq(facts.flatMap(({ saved }) => saved?.to ?? []));

  const withVersions = compact([...operators, clusterVersion]);
  const intervals = [...withVersions, ...subjects.values()].flatMap(({ conditions }) =>
    conditions.flatMap((condition) => condition.intervals),
  );
  const spans = [
    ...intervals,
    ...withVersions.flatMap(({ versions }) => versions),
    ...Object.values(coverages.coverage).flat(),
  ];
  const range = enclosingSpan([
    // Rules judge by the range, so context sets it only where there is nothing to judge.
    ...(isOnlyContext(facts) ? [...context, ...countedHours].flatMap(({ from, to }) => [from, to]) : []),
    ...saveTimes,
    ...captures.map(({ time, timeBasis }) => (timeBasis === 'assumed' ? time : null)),
    ...spans.flatMap(({ from, to }) => [from, to]),
    ...notes.map(({ at }) => at),
    installFailure?.at,
    ...snapshotFacts.flatMap(({ at, latest, phases }) => [at ?? latest, phases?.[0]?.at]),
  ]);
  const model = { range, ...operatorModel, subjects, snapshots, saveTimes, listings, notes, ...coverages };
  return {
    ...model,
    context,
    countedHours,
    excerpts: listExcerpts(captures, [...subjects.keys()]),
    refusals: groupBy(sortBy(selectFacts(facts, 'refusal'), ['path', 'line', 'message']), refusalGroupKey),
    episodes: [],
    assumptions: [...assumptions].toSorted(),
  };
}

/** Gives what `buildModel` would, if all that has changed is how far audit logs without objects reach. */
export function renewWriteCoverage(
  model: ClusterModel,
  captures: readonly DatedCapture[],
  findApiServer: AuditLogLookup,
): ClusterModel {
  const { coverage, writeCoverage } = buildCoverage(captures, findApiServer);
  const range = enclosingSpan(compact([model.range, ...coverage.writes]).flatMap(({ from, to }) => [from, to]));
  return { ...model, range, coverage, writeCoverage };
}
