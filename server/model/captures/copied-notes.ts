// Finds the events and log lines that several files have in different formats, so that rules count each once.
import { maxBy, partition, sortBy, sumBy } from 'es-toolkit';
import type { NoteFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import { groupBy } from '../../../shared/lib/lists';
import { MAX_AGE_ERROR, MAX_LOG_DELAY, dropDatedCopies, getFormatTolerance } from './dated-copies';

type Note = Captured<NoteFact>;

/** Matches the time that `oc logs --timestamps` adds, and the backslashes of quotes, which only some readers keep. */
const ADDED_TEXT = /^(?:\[pod\/\S{1,600} )?\d{4}-\d\d-\d\dT\S{8,30} |\\(?=")/g;

const getTime = ({ at }: Note): number => at ?? 0;
const getFile = ({ capture, path }: Note): string => `${capture} ${path}`;
const getWording = ({ topic, object, message }: Note): string =>
  `${topic} ${object} ${message.replace(ADDED_TEXT, '').trim()}`;

/** Whether a row of `oc get events` shows the Event object. A row that has counted further is more than a copy. */
function isRowOf(row: Note, event: Note): boolean {
  // Conflicts and rewrites are added up, so there a higher count would repeat the lower one.
  const isAddedUp = row.topic !== 'event';
  if (row.at === null) return row.count <= event.count || (isAddedUp && row.capture === event.capture);
  const isNear = row.at >= (event.first ?? 0) - MAX_AGE_ERROR && row.at <= getTime(event) + MAX_AGE_ERROR;
  return isNear && (row.count <= event.count || isAddedUp);
}

/** A table that is printed again has the same events at other ages, so only the fullest record of a wording counts. */
function dropReprintedRows(rows: readonly Note[]): Note[] {
  return [...groupBy(rows, getWording).values()].flatMap((sameWording) => {
    // A row with a count stands for all of its repeats. Rows without one are added up within their file.
    const records = groupBy(sameWording, (row) => (row.count > 1 ? row : getFile(row)));
    return maxBy([...records.values()], (record) => sumBy(record, ({ count }) => count)) ?? [];
  });
}

/** Returns the IDs of the notes that are no copies. Only the note of an Event object says when it `first` happened. */
export function findDistinctNotes(facts: readonly CapturedFact[]): Set<number> {
  const [events, others] = partition(
    facts.filter((fact) => fact.kind === 'note'),
    ({ first }) => first !== undefined,
  );
  const eventsByWording = groupBy(events, getWording);
  const unknown = others.filter(
    (note) => !eventsByWording.get(getWording(note))?.some((event) => isRowOf(note, event)),
  );
  const [undated, dated] = partition(unknown, ({ at }) => at === null);
  const [aged, timeless] = partition(undated, ({ ago }) => ago !== undefined);
  const files = sortBy([...groupBy(dated, getFile).values()], [([first]) => first?.capture, ([first]) => first?.path]);
  const distinct = dropDatedCopies(files, {
    getTime,
    getWording,
    getTolerance: (a, b) => getFormatTolerance(getTime(a), getTime(b), MAX_LOG_DELAY),
    addsTo: (copy, original) => copy.count > original.count,
  });
  return new Set([...events, ...timeless, ...dropReprintedRows(aged), ...distinct].map(({ id }) => id));
}
