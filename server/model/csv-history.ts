// A log line, an event and a table's row each show one phase of a CSV. This gives each the history that a saved CSV has.
import { partition, sortBy, uniqBy } from 'es-toolkit';
import { CSV_PHASES } from '../../shared/domain/csv-phases';
import { isFromObject, type CsvPhase, type SnapshotFact } from '../../shared/domain/facts';
import type { Captured } from '../../shared/domain/model';
import { SECOND } from '../../shared/lib/time';

type Snapshot = Captured<SnapshotFact>;

/** As many as OLM keeps in a CSV's status. */
const HISTORY_LENGTH = 20;
/** How far apart a CSV and an event may date one change. */
const TOLERANCE = 2 * SECOND;

const getPhase = ({ phases }: Snapshot): string => phases?.at(-1)?.phase ?? '';

const sortOldestFirst = (snapshots: readonly Snapshot[]): Snapshot[] =>
  sortBy(snapshots, [
    ({ at }) => at ?? Number.MAX_VALUE,
    ({ at, capture }) => (at === null ? capture : 0),
    ({ ago = 0 }) => -ago,
    // Events have whole seconds, so those of one second are put in the order of a reinstall.
    (snapshot) => (snapshot.via === 'event' ? CSV_PHASES.indexOf(getPhase(snapshot)) : 0),
    'path',
    'line',
  ]);

/**
 * OLM logs an event before it writes the CSV, and again for each attempt from the same cached version. Only one of those
 * can have succeeded.
 */
const dropRepeatedAttempts = (snapshots: readonly Snapshot[]): Snapshot[] =>
  uniqBy(snapshots, (snapshot) =>
    snapshot.via === 'log' && snapshot.order > 0 ? `${snapshot.order} ${getPhase(snapshot)}` : snapshot,
  );

/** Sources overlap and have different clocks, so each has a history of its own. So has each table without a time. */
function addHistories(oldestFirst: readonly Snapshot[]): Snapshot[] {
  const histories = new Map<string, CsvPhase[]>();
  return oldestFirst.map((snapshot) => {
    const { via, at, batch, id, phases: [shown] = [] } = snapshot;
    if (!shown) return snapshot;
    // A list of events may hold only the warnings, so it does not show that a phase lasted from one to the next.
    if (via === 'event') return { ...snapshot, phases: [{ ...shown, at }] };
    const source = at === null ? `${via} undated ${via === 'text' ? (batch ?? id) : ''}` : via;
    const earlier = histories.get(source) ?? [];
    const previous = earlier.at(-1);
    const isSamePhase = previous?.phase === shown.phase;
    // A new reason replaces the old one, so that a phase that lasts does not push its own start out of the history.
    const phases = isSamePhase
      ? [...earlier.slice(0, -1), { ...shown, at: previous.at }]
      : [...earlier.slice(1 - HISTORY_LENGTH), { ...shown, at }];
    histories.set(source, phases);
    return { ...snapshot, phases };
  });
}

/** Takes one object's snapshots. A saved CSV remains the newest, unless another source shows another phase after it. */
export function addCsvHistory(snapshots: Snapshot[]): Snapshot[] {
  const [objects, others] = partition(snapshots, isFromObject);
  if (others.length === 0) return snapshots;
  const shown = addHistories(dropRepeatedAttempts(sortOldestFirst(others)));
  const newest = objects.at(-1);
  if (!newest) return shown;
  const savedAt = newest.watchedUntil ?? newest.at ?? newest.saved?.to ?? Infinity;
  const [later, earlier] = partition(shown, ({ at }) => (at ?? 0) > savedAt + TOLERANCE);
  const hasChanged = later.some((snapshot) => getPhase(snapshot) !== getPhase(newest));
  return hasChanged ? [...earlier, ...objects, ...later] : [...shown, ...objects];
}
