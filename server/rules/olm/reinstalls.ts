// Finds the moments at which a CSV that had finished began to install again, in each source on its own.
import { sortBy, sumBy, uniqBy } from 'es-toolkit';
import { isFromObject, type CsvPhase } from '../../../shared/domain/facts';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND } from '../../../shared/lib/time';
import { spreadOver } from '../common/ages';
import { sortByTime } from '../common/bursts';
import type { Snapshot } from '../common/latest-snapshots';

const FINISHED_PHASES = new Set(['Succeeded', 'Failed']);
const INSTALLING_PHASES = new Set(['Pending', 'InstallReady', 'Installing']);
/** These show a reinstall by themselves, which matters where the phase before it is missing. */
const REINSTALL_REASONS = new Set(['NeedsReinstall', 'NeedsCertRotation', 'APIServiceResourcesNeedReinstall']);
/** OLM repeats an event each time that it tries to write the change, which takes no longer than this. */
const MAX_RETRY_TIME = 10 * SECOND;

/** The phase in which the CSV began to install again, and the snapshot that shows it. */
export type Reinstall = CsvPhase & { ago?: number; snapshot: Snapshot };

const beginsReinstall = (phases: readonly CsvPhase[], index: number): boolean =>
  FINISHED_PHASES.has(phases.at(index - 1)?.phase ?? '') && INSTALLING_PHASES.has(phases.at(index)?.phase ?? '');

/** Each snapshot holds the CSV's last twenty phases, so several may show the same reinstall. */
function listFromObjects(snapshots: readonly Snapshot[]): Reinstall[] {
  const byTime = new Map<number, Reinstall>();
  for (const snapshot of snapshots) {
    const { phases = [] } = snapshot;
    for (const [index, entry] of phases.entries())
      if (index > 0 && entry.at !== null && beginsReinstall(phases, index))
        byTime.set(entry.at, { ...entry, snapshot });
  }
  return sortByTime([...byTime.values()]);
}

/** Each line of a log and each row of a table adds at most one phase to the history. */
function listFromLines(snapshots: readonly Snapshot[]): Reinstall[] {
  return snapshots.flatMap((snapshot, index): Reinstall | [] => {
    const { at, batch, phases = [] } = snapshot;
    const current = phases.at(-1);
    const previous = snapshots[index - 1];
    if (!current) return [];
    const hasReason = REINSTALL_REASONS.has(current.reason);
    const isSamePhase = previous?.phases?.at(-1)?.phase === current.phase && (at !== null || previous.batch === batch);
    const isRetry = isSamePhase && (at ?? 0) - (previous.at ?? 0) <= MAX_RETRY_TIME;
    const isReinstall = hasReason ? !isRetry : !isSamePhase && beginsReinstall(phases, -1);
    return isReinstall ? { ...current, at, snapshot } : [];
  });
}

const countOccurrences = ({ repeats }: Snapshot): number => repeats?.count ?? 1;
const getEventTime = ({ at, ago = 0 }: Pick<Reinstall, 'at' | 'ago'>): number => at ?? -ago;

/** Kubernetes merges equal events, which loses their order, so only their reasons and counts are of use. */
function listFromEvents(snapshots: readonly Snapshot[]): Reinstall[] {
  // One event may have been saved several times as its count rose. Only its newest copy is used.
  const events = uniqBy(snapshots.toReversed(), ({ at, repeats, phases }) =>
    JSON.stringify([at === null ? null : at - (repeats?.duration ?? 0), phases?.at(-1)?.message]),
  );
  const byReason = groupBy(events, ({ phases }) => phases?.at(-1)?.reason);
  // A count includes OLM's retries. Each real reinstall also passes these steps, so the smallest count is used.
  const stepCounts = ['AllRequirementsMet', 'InstallSucceeded'].map((reason) =>
    byReason.has(reason) ? sumBy(byReason.get(reason) ?? [], countOccurrences) : Infinity,
  );
  const occurrences = events.flatMap((snapshot) => {
    const { at, ago, repeats, phases } = snapshot;
    const current = phases?.at(-1);
    if (!current || !REINSTALL_REASONS.has(current.reason)) return [];
    const count = Math.min(countOccurrences(snapshot), ...stepCounts);
    return spreadOver({ at, ago }, count, repeats?.duration).map((time) => ({ ...current, ...time, snapshot }));
  });
  const reinstalls: Reinstall[] = [];
  for (const occurrence of sortBy(occurrences, [getEventTime])) {
    const previous = reinstalls.at(-1);
    if (!previous || getEventTime(occurrence) - getEventTime(previous) > MAX_RETRY_TIME) reinstalls.push(occurrence);
  }
  return reinstalls;
}

/** Several sources may show one reinstall, so their lists are never added up. That of the CSV itself comes first. */
export function listReinstallsBySource(snapshots: readonly Snapshot[]): Reinstall[][] {
  const others = snapshots.filter((snapshot) => !isFromObject(snapshot));
  const bySource = groupBy(others, ({ via, at }) => `${via} ${at === null}`);
  return [
    listFromObjects(snapshots.filter(isFromObject)),
    ...[...bySource.values()].map((own) => (own[0]?.via === 'event' ? listFromEvents(own) : listFromLines(own))),
  ];
}
