import type { Episode } from '../../shared/domain/episodes';
import type { SnapshotFact, WithSource } from '../../shared/domain/facts';
import type { ClusterModel, ConditionInterval, Operator } from '../../shared/domain/model';
import { clipSpans, spanContains, type Span } from '../../shared/lib/spans';

/** A status that outlasts the window has the reason and message that it had then, not those that it got later. */
function asOf(end: number, run: ConditionInterval, type: string, { observations: looks }: Operator): ConditionInterval {
  const { from, to } = run;
  if (from === null || to === null || from > end || to <= end) return run;
  const said = looks
    .filter(({ at }) => at !== null && at >= from && at <= to)
    .flatMap(({ at, conditions }) =>
      conditions.filter((each) => each.type === type && each.status === run.status).map((each) => ({ ...each, at })),
    );
  const until = Math.max(end, said[0]?.at ?? 0);
  const known = said.filter(({ at }) => (at ?? 0) <= until);
  // A source such as a metric has no message, and does not erase that of another.
  const last = (key: 'reason' | 'message'): string => known.findLast((each) => each[key])?.[key] ?? '';
  return said.length > 0 ? { ...run, reason: last('reason'), message: last('message') } : run;
}

/** Runs keep their true start, since how long they had lasted was known then; they end where the window does. */
function clipOperator<O extends Operator>(operator: O, window: Span): O {
  const cut = <R extends { from: number | null; to: number | null }>(runs: R[]): R[] => {
    const begun = runs.filter(({ from }) => from === null || from <= window.to);
    // The last status before the window is the latest known in it, even if it is not known to have lasted.
    const kept = begun.filter(
      ({ to }, index) => to === null || to >= window.from || (index === begun.length - 1 && operator.hasFullStatus),
    );
    return kept.map((run) => (run.to !== null && run.to > window.to ? { ...run, to: window.to } : run));
  };
  const conditions = operator.conditions.map(({ type, intervals: runs }) => ({
    type,
    intervals: cut(runs.map((run) => asOf(window.to, run, type, operator))).map((run) =>
      run.from !== null && run.from < window.from ? { ...run, changed: false, unseen: 0 } : run,
    ),
  }));
  return {
    ...operator,
    // A condition that is known only from later on stays, with no runs: it is not missing.
    conditions: conditions.some(({ intervals: runs }) => runs.length > 0) ? conditions : [],
    versions: cut(operator.versions),
  };
}

export function clipEpisode(episode: Episode, window: Span): Episode {
  const inside = (_: number, index: number): boolean => spanContains(window, episode.times[index] ?? NaN);
  const proofs = episode.evidence.filter(({ at }) => at !== null && spanContains(window, at));
  // A short window may fall between two samples of the records.
  return {
    ...episode,
    times: episode.times.filter(inside),
    durations: episode.durations.filter(inside),
    evidence:
      proofs.length > 0
        ? proofs
        : episode.evidence
            .slice(0, 1)
            .map(({ path, line }) => ({ path, line, at: null, text: 'The sampled records lie outside this window.' })),
  };
}

/** A later look at a CSV still tells its earlier phases, and nothing else. */
function looksUntil(looks: readonly WithSource<SnapshotFact>[], end: number): WithSource<SnapshotFact>[] {
  const earlier = looks.filter(({ at, latest }) => (at ?? latest ?? 0) <= end);
  if (earlier.length > 0) return earlier;
  return looks.slice(0, 1).flatMap(({ kind, object, via, order, path, line, phases = [] }) => {
    const past = phases.filter(({ at }) => at !== null && at <= end);
    const latest = past.at(-1)?.at ?? null;
    return latest === null ? [] : [{ kind, object, via, order, path, line, at: null, latest, phases: past }];
  });
}

/** What the data says of one window. What has no time belongs to every window. */
export function clipModelToWindow(model: ClusterModel, window: Span): ClusterModel {
  if (!model.range || (window.from <= model.range.from && window.to >= model.range.to)) return model;
  const range = clipSpans([model.range], window)[0] ?? null;
  const snapshots = [...model.snapshots].map(([key, all]) => [key, range ? looksUntil(all, window.to) : []] as const);
  const { clusterVersion: release, coverage } = model;
  const history = (release?.history ?? [])
    .filter(({ from }) => from === null || from <= window.to)
    .map((update) =>
      update.to !== null && update.to > window.to ? { ...update, completed: false, to: null } : update,
    );
  return {
    ...model,
    range,
    operators: range ? model.operators.map((operator) => clipOperator(operator, window)) : [],
    clusterVersion: release && range && { ...clipOperator(release, window), history },
    snapshots: new Map(snapshots.filter(([, some]) => some.length > 0)),
    savedAt: model.savedAt && Math.min(model.savedAt, window.to),
    notes: model.notes.filter(({ at }) => at === null || spanContains(window, at)),
    coverage: {
      writes: clipSpans(coverage.writes, window),
      conditions: clipSpans(coverage.conditions, window),
      watch: clipSpans(coverage.watch, window),
    },
    episodes: model.episodes
      .map((episode) => clipEpisode(episode, window))
      .filter(({ times: beats }) => beats.length > 0),
  };
}
