// Merges what all sources saw of one condition into one timeline, in which one change is one transition.
import type { CoverageSignal, SourceKind } from '../../shared/domain/facts';
import type { ConditionInterval } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import type { Span } from '../../shared/lib/spans';
import { SECOND } from '../../shared/lib/time';
import { fromObject, inOrder, stretchesOf, timeOf, type Look, type Stretch } from './stretches';

export interface Horizon {
  coverage: Record<CoverageSignal, Span[]>;
  savedAt: number | null;
  /** When a must-gather began: its objects were saved no earlier. */
  capturedAt: number | null;
}

/** Most trusted first. */
const SOURCES: SourceKind[] = ['object', 'monitor', 'log', 'event', 'span', 'metric', 'text'];

const tolerance = (a: Stretch, b: Stretch): number => 2 * Math.max(a.precision, b.precision, SECOND);

const isSame = (a: Stretch, b: Stretch | undefined): boolean =>
  a.status === b?.status && Math.abs(a.start - b.start) <= tolerance(a, b);

function join(trusted: Stretch, other: Stretch): Stretch {
  const finer = trusted.implied || (other.precision < trusted.precision && !other.implied) ? other : trusted;
  return {
    ...trusted,
    start: finer.start,
    precision: finer.precision,
    reason: trusted.reason || other.reason,
    message: trusted.message || other.message,
    seen: Math.max(trusted.seen, other.seen),
    last: other.seen > trusted.seen && !fromObject(trusted.last) ? other.last : trusted.last,
    reported: trusted.reported || other.reported,
    implied: trusted.implied && other.implied,
    bridged: trusted.bridged || other.bridged,
    unseen: Math.max(trusted.unseen, other.unseen),
  };
}

/** Aligns two sequences from their ends, keeping the order of each. Where they disagree, the trusted one wins. */
function merge(trusted: Stretch[], other: Stretch[]): Stretch[] {
  const merged: Stretch[] = [];
  for (let [a, b] = [trusted.at(-1), other.at(-1)]; a && b; [a, b] = [trusted.at(-1), other.at(-1)]) {
    const slack = tolerance(a, b);
    const contradicted =
      b.status !== a.status && (b.start < a.seen - slack || b.start <= a.start) && fromObject(a.last);
    if (isSame(a, b)) {
      merged.push(join(a, b));
      trusted.pop();
      other.pop();
    } else if (b.start > a.start + slack || (b.start >= a.start - slack && !contradicted && isSame(a, other.at(-2)))) {
      if (!contradicted) merged.push(b);
      other.pop();
    } else {
      merged.push(a);
      trusted.pop();
    }
  }
  return collapse([...trusted, ...other, ...merged.toReversed()]);
}

/** Makes neighbours of one status one stretch, unless a newer `lastTransitionTime` or a gap in samples parts them. */
function collapse(stretches: Stretch[]): Stretch[] {
  const collapsed: Stretch[] = [];
  for (const stretch of stretches) {
    const previous = collapsed.at(-1);
    const renewed = stretch.since !== undefined && previous?.since !== undefined;
    const gap = stretch.last.via === 'metric' && previous && !previous.bridged && stretch.start > previous.seen;
    if (previous?.status !== stretch.status || renewed || gap) collapsed.push({ ...stretch });
    else {
      const { start, precision, bridged, since } = {
        ...previous,
        bridged: stretch.bridged,
        since: previous.since ?? stretch.since,
      };
      Object.assign(
        previous,
        join(previous, stretch),
        { start, precision, bridged, since },
        fromObject(stretch.last) && { last: stretch.last },
      );
    }
  }
  return collapsed;
}

/** How long after its last sighting a status still counts as known: as long as its source went on watching. */
export function heldUntil(
  seen: number,
  { via, at }: Stretch['last'],
  final: boolean,
  { coverage, savedAt }: Horizon,
): number {
  const watched =
    via === 'audit'
      ? coverage.writes
      : via === 'watch'
        ? coverage.watch
        : via === 'metric' || via === 'object'
          ? []
          : coverage.conditions;
  const until = watched.find((span) => span.from <= seen + SECOND && span.to >= seen)?.to ?? seen;
  return via === 'object' && at === null && final ? Math.max(until, savedAt ?? 0) : until;
}

function datedRuns(looks: readonly Look[], horizon: Horizon): ConditionInterval[] {
  const bySource = groupBy(looks, ({ fact }) => (fromObject(fact) ? 'object' : fact.via));
  const sources = SOURCES.map((via) => stretchesOf(bySource.get(via) ?? []));
  // A gathered object vouches for its status up to the capture, against any event that says otherwise.
  const saved = sources[0]?.at(-1);
  if (saved?.last.via === 'object' && saved.last.at === null)
    saved.seen = Math.max(saved.seen, horizon.capturedAt ?? 0);
  const stretches = sources.filter((some) => some.length > 0).reduce(merge);
  // A coarser source may have put a change after one that is known to follow it.
  for (let index = stretches.length - 2; index >= 0; index--) {
    const [stretch, next] = [stretches[index], stretches[index + 1]];
    if (stretch && next) stretch.start = Math.min(stretch.start, next.start);
  }
  return stretches.map((stretch, index) => {
    const { status, reason, message, start, precision, path, line, auditId } = stretch;
    const [previous, next] = [stretches[index - 1], stretches[index + 1]];
    const held = heldUntil(stretch.seen, stretch.last, !next, horizon);
    // An object's next look says when this status ended, unless a watch or log that was running missed it.
    const followed =
      stretch.bridged || (stretch.last.via === 'object' && stretch.last.at === null && next?.status !== status);
    const to = next ? (followed ? next.start : Math.min(held, next.start)) : held;
    const renewed = previous?.status === status && stretch.since !== undefined;
    const changed = stretch.reported || (previous !== undefined && previous.status !== status && !stretch.implied);
    const unseen = stretch.unseen + (renewed ? 2 : stretch.implied && previous ? 1 : 0);
    return {
      status,
      reason,
      message,
      from: start,
      to: Math.max(start, to),
      age: null,
      precision,
      changed,
      unseen,
      path,
      line,
      auditId,
    };
  });
}

function undatedRuns(looks: readonly Look[]): ConditionInterval[] {
  const runs: ConditionInterval[] = [];
  let began: number | undefined;
  for (const { fact, condition } of inOrder(looks, (look) => look.fact)) {
    const { status, reason, message, change, age = fact.ago } = condition;
    const previous = runs.at(-1);
    if (previous?.status === status) {
      if (age !== undefined && fact.ago === undefined) previous.age = Math.max(previous.age ?? 0, age);
      previous.message = message || previous.message;
      continue;
    }
    if (previous && began !== undefined && fact.ago !== undefined) previous.age = began - fact.ago;
    began = fact.ago;
    const changed = Boolean(previous ?? change);
    runs.push({
      status,
      reason,
      message,
      from: null,
      to: null,
      age: age ?? null,
      precision: fact.precision,
      changed,
      unseen: 0,
      path: fact.path,
      line: fact.line,
    });
  }
  return runs;
}

/** Oldest first. The last run is the latest status. */
export function timelineOf(looks: readonly Look[], horizon: Horizon): ConditionInterval[] {
  const hasTime = ({ fact }: Look): boolean => timeOf(fact) !== null;
  const timed = looks.filter(hasTime);
  const dated = timed.length > 0 ? datedRuns(timed, horizon) : [];
  const undated = undatedRuns(looks.filter((look) => !hasTime(look)));
  // What has no time cannot be ordered against what has, so no transition is counted between the two.
  if (undated.length === 1 && undated[0]?.status === dated.at(-1)?.status) return dated;
  return timed.some(({ fact }) => fromObject(fact)) ? [...undated, ...dated] : [...dated, ...undated];
}
