// Facts to the model. The result depends on the set of facts alone, not on their order.
import { uniq } from 'es-toolkit';
import type { CoverageSignal, Fact, NoteFact, WithSource } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { formatTime } from '../../shared/format/times';
import { compareText, groupBy } from '../../shared/lib/lists';
import { ALL_TIME, clipSpans, enclosingSpan, findGaps, mergeSpans, type Span } from '../../shared/lib/spans';
import { DAY } from '../../shared/lib/time';
import { operatorsOf } from './operators';
import { fillYears } from './years';

function ofKind<K extends Fact['kind']>(facts: readonly Fact[], kind: K): Extract<Fact, { kind: K }>[] {
  return facts.filter((fact): fact is Extract<Fact, { kind: K }> => fact.kind === kind);
}

/** Saved objects carry no capture time. Without one from their archive, they date from the data's last observation. */
function savedAtOf(facts: readonly Fact[], capture: number | undefined, assumptions: Set<string>): number | null {
  const saved = ofKind(facts, 'snapshot').filter(({ via, at }) => via === 'object' && at === null);
  const newest = enclosingSpan(saved.map(({ latest }) => latest))?.to;
  if (newest === undefined) return null;
  if (capture !== undefined) return Math.max(capture, newest);
  const last = enclosingSpan(facts.map((fact) => (fact.kind === 'clock' ? null : fact.at)))?.to ?? newest;
  // Data from another day was not collected together with them.
  const savedAt = last > newest && last - newest < DAY ? last : newest;
  assumptions.add(
    `Saved objects carry no capture time. They are read as of ${formatTime(savedAt)}, the last time in the data around them, so durations are lower bounds.`,
  );
  return savedAt;
}

/** A log line often names an object without its namespace. It is meant if just one known object fits. */
function placed(notes: WithSource<NoteFact>[], known: string[]): WithSource<NoteFact>[] {
  const nameOf = (key: string): string => `${parseObjectKey(key).resource}/${parseObjectKey(key).name}`;
  const candidates = groupBy(
    uniq([...known, ...notes.map(({ object }) => object)]).filter((key) => parseObjectKey(key).namespace),
    nameOf,
  );
  const clusterWide = new Set(known.filter((key) => !parseObjectKey(key).namespace).map(nameOf));
  const keys = new Set(known);
  return notes.map((note) => {
    const name = nameOf(note.object);
    const [only, second] = candidates.get(name) ?? [];
    if (clusterWide.has(name) && !keys.has(note.object)) return { ...note, object: name.replace('/', '/-/') };
    return only && !second && !parseObjectKey(note.object).namespace ? { ...note, object: only } : note;
  });
}

export function buildModel(stored: readonly Fact[]): ClusterModel {
  const assumptions = new Set<string>();
  const facts = fillYears(stored, assumptions);
  const spansOf = (signal: CoverageSignal): Span[] =>
    mergeSpans(ofKind(facts, 'coverage').filter((fact) => fact.signal === signal));
  const coverage = { writes: spansOf('writes'), conditions: spansOf('conditions'), watch: spansOf('watch') };
  const captures = enclosingSpan(ofKind(facts, 'clock').map(({ basis, at }) => (basis === 'capture' ? at : null)));
  const savedAt = savedAtOf(facts, captures?.to, assumptions);
  const horizon = { coverage, savedAt, capturedAt: captures?.from ?? null };
  const { operators, clusterVersion: release } = operatorsOf(ofKind(facts, 'status'), horizon, assumptions);
  const snapshots = groupBy(
    ofKind(facts, 'snapshot').toSorted(
      (a, b) =>
        compareText(a.object, b.object) ||
        a.order - b.order ||
        (a.at ?? a.latest ?? 0) - (b.at ?? b.latest ?? 0) ||
        compareText(a.path, b.path) ||
        a.line - b.line,
    ),
    ({ object }) => object,
  );
  const known = uniq(ofKind(facts, 'snapshot').flatMap(({ object, related = [] }) => [object, ...related]));
  const notes = placed(ofKind(facts, 'note'), known).toSorted(
    (a, b) => (a.at ?? 0) - (b.at ?? 0) || compareText(a.object + a.message, b.object + b.message),
  );
  // An audit log watches conditions too, if it has the operators' bodies.
  const audited = ofKind(facts, 'status').some(({ via }) => via === 'audit') ? coverage.writes : [];
  // A log's coverage bridges silences, so it does not close a gap that a watch is sure of.
  const outsideWatch = findGaps(
    coverage.watch.slice(0, 1).map(({ from }) => ({ from, to: coverage.watch.at(-1)?.to ?? from })),
    ALL_TIME,
  );
  coverage.conditions = mergeSpans([
    ...coverage.conditions,
    ...coverage.watch,
    ...outsideWatch.flatMap((span) => clipSpans(audited, span)),
  ]);
  const runs = [...operators, ...(release ? [release] : [])].flatMap(({ conditions, versions }) => [
    ...conditions.flatMap((c) => c.intervals),
    ...versions,
  ]);
  const range = enclosingSpan([
    savedAt,
    ...[...runs, ...Object.values(coverage).flat()].flatMap(({ from, to }) => [from, to]),
    ...notes.map(({ at }) => at),
    ...[...snapshots.values()].flat().flatMap(({ at, latest, phases }) => [at ?? latest, phases?.[0]?.at]),
  ]);
  return {
    range,
    operators,
    clusterVersion: release,
    snapshots,
    savedAt,
    listings: ofKind(facts, 'listing'),
    notes,
    coverage,
    episodes: [],
    assumptions: [...assumptions].toSorted(),
  };
}
