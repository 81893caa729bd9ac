// Derives a cluster's model from its facts. The result depends only on the set of facts, not on their order.
import { uniq } from 'es-toolkit';
import type { CoverageSignal, Fact, NoteFact, SnapshotFact, WithSource } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import { objectKey, parseObjectKey } from '../../shared/domain/object-keys';
import { formatTime } from '../../shared/format/values';
import { compareText, groupBy } from '../../shared/lib/lists';
import { ALL_TIME, DAY, clipSpans, enclosingSpan, findGaps, mergeSpans, type Span } from '../../shared/lib/time';
import { buildOperators } from './build-operators';
import { fillYears } from './fill-years';
import { isUndatedObject } from './observations';

function selectFacts<K extends Fact['kind']>(facts: readonly Fact[], kind: K): Extract<Fact, { kind: K }>[] {
  return facts.filter((fact): fact is Extract<Fact, { kind: K }> => fact.kind === kind);
}

/** An object does not say when it was saved. Unless its archive does, the last time in the data is assumed. */
function estimateSavedAt(facts: readonly Fact[], captures: Span | null, assumptions: Set<string>): number | null {
  const savedObjects = selectFacts(facts, 'snapshot').filter(isUndatedObject);
  const lastInObjects = enclosingSpan(savedObjects.map(({ latest }) => latest))?.to;
  if (lastInObjects === undefined) return null;
  if (captures) return Math.max(captures.to, lastInObjects);
  const lastInData = enclosingSpan(facts.map((fact) => (fact.kind === 'clock' ? null : fact.at)))?.to ?? lastInObjects;
  // Data that is a day or more newer was not collected together with the objects.
  const savedAt = lastInData > lastInObjects && lastInData - lastInObjects < DAY ? lastInData : lastInObjects;
  assumptions.add(
    `Saved objects carry no capture time. They are read as of ${formatTime(savedAt)}, the last time in the data around them, so durations are lower bounds.`,
  );
  return savedAt;
}

/** Corrects the keys in notes. A log line often gives no namespace, or only that of the Pod that logged it. */
function resolveNamespaces(notes: WithSource<NoteFact>[], snapshots: SnapshotFact[]): WithSource<NoteFact>[] {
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

const compareSnapshots = (a: WithSource<SnapshotFact>, b: WithSource<SnapshotFact>): number =>
  compareText(a.object, b.object) ||
  a.order - b.order ||
  (a.at ?? a.latest ?? 0) - (b.at ?? b.latest ?? 0) ||
  compareText(a.path, b.path) ||
  a.line - b.line;

const compareNotes = (a: NoteFact, b: NoteFact): number =>
  (a.at ?? 0) - (b.at ?? 0) || compareText(a.object + a.message, b.object + b.message);

/** A watch shows changes of conditions too, and so does an audit log that has the operators' bodies. */
function findConditionCoverage({ conditions, watch, writes }: ClusterModel['coverage'], statusInAudit: boolean) {
  const first = watch[0];
  const last = watch.at(-1);
  // A log's coverage extends over quiet periods, so it must not fill a gap in which a watch is known to have been down.
  const outsideWatch = findGaps(first && last ? [{ from: first.from, to: last.to }] : [], ALL_TIME);
  const audited = statusInAudit ? outsideWatch.flatMap((span) => clipSpans(writes, span)) : [];
  return mergeSpans([...conditions, ...watch, ...audited]);
}

export function buildModel(storedFacts: readonly Fact[]): ClusterModel {
  const assumptions = new Set<string>();
  const facts = fillYears(storedFacts, assumptions);
  const findSpans = (signal: CoverageSignal): Span[] =>
    mergeSpans(selectFacts(facts, 'coverage').filter((fact) => fact.signal === signal));
  const recorded = { writes: findSpans('writes'), conditions: findSpans('conditions'), watch: findSpans('watch') };
  const captures = enclosingSpan(selectFacts(facts, 'clock').map(({ basis, at }) => (basis === 'capture' ? at : null)));
  const savedAt = estimateSavedAt(facts, captures, assumptions);

  const statuses = selectFacts(facts, 'status');
  const times = { coverage: recorded, savedAt, captureStart: captures?.from ?? null };
  const { operators, clusterVersion } = buildOperators(statuses, times, assumptions);
  const statusInAudit = statuses.some(({ via }) => via === 'audit');
  const coverage = { ...recorded, conditions: findConditionCoverage(recorded, statusInAudit) };
  const snapshotFacts = selectFacts(facts, 'snapshot');
  const snapshots = groupBy(snapshotFacts.toSorted(compareSnapshots), ({ object }) => object);
  const notes = resolveNamespaces(selectFacts(facts, 'note'), snapshotFacts).toSorted(compareNotes);
  const listings = selectFacts(facts, 'listing');

  const subjects = clusterVersion ? [...operators, clusterVersion] : operators;
  const intervals = subjects.flatMap(({ conditions }) => conditions.flatMap((condition) => condition.intervals));
  const spans = [...intervals, ...subjects.flatMap(({ versions }) => versions), ...Object.values(coverage).flat()];
  const range = enclosingSpan([
    savedAt,
    ...spans.flatMap(({ from, to }) => [from, to]),
    ...notes.map(({ at }) => at),
    ...snapshotFacts.flatMap(({ at, latest, phases }) => [at ?? latest, phases?.[0]?.at]),
  ]);
  const model = { range, operators, clusterVersion, snapshots, savedAt, listings, notes, coverage };
  return { ...model, episodes: [], assumptions: [...assumptions].toSorted() };
}
