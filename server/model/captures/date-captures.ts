// Gives each capture its time, and its undated facts a place in time. A capture that is added later moves neither.
import { findGivenTime, isLive, type Capture } from '../../../shared/domain/capture';
import type { StatusFact } from '../../../shared/domain/facts';
import type { Captured, CapturedFact } from '../../../shared/domain/model';
import type { CaptureSummary } from '../../../shared/domain/report';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { formatTime } from '../../../shared/format/times';
import { hash } from '../../../shared/lib/hash';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND, enclosingSpan, type Span } from '../../../shared/lib/time';
import { estimateTime, isUndatedObject, sortByFact } from '../observations';
import { dateContext, isOnlyShown } from './date-context';
import { fillYears } from './fill-years';
import { dropUnprovenRecoveries } from './open-spans';
import { findSaveTimes, type SaveTimes } from './save-times';

export interface DatedCapture extends Pick<CaptureSummary, 'timeBasis'> {
  capture: Capture;
  facts: readonly CapturedFact[];
  /** When it was taken. For `records`, it is the time of the last record; for `assumed`, only a place in the order. */
  time: number | null;
  /** From its first to its last record that has a time of its own. */
  records: Span | null;
  /** The last time at which it shows anything. */
  end: number | null;
  assumptions: string[];
}

/** A capture without any time is placed this long after those that were added before it. */
const ASSUMED_DELAY = SECOND;

/** The times that a fact has from its own source. Context, a `date` line and a must-gather's `timestamp` are no records. */
function listRecordTimes(fact: CapturedFact): (number | null | undefined)[] {
  if (fact.kind === 'coverage') return [fact.from, fact.to];
  return fact.kind === 'clock' || isOnlyShown(fact) ? [] : [fact.at];
}

const isStatus = (fact: CapturedFact): fact is Captured<StatusFact> => fact.kind === 'status';

/** Whether the fact is from a table or a message that has neither a time nor a `lastTransitionTime`. */
export const isTimeless = (fact: CapturedFact): boolean =>
  isStatus(fact)
    ? !isUndatedObject(fact) && estimateTime(fact) === null
    : fact.kind === 'snapshot' && fact.via === 'text' && fact.at === null;

function repeatsCondition(facts: readonly StatusFact[]): boolean {
  const shown = facts.flatMap(({ object, conditions }) => conditions.map(({ type }) => `${object} ${type}`));
  return new Set(shown).size < shown.length;
}

/** A given time dates a table as a `date` line would. The rows of `oc get --watch` have an order but no common time. */
function applyGivenTime(facts: readonly CapturedFact[], givenTime: number): readonly CapturedFact[] {
  const undated = facts.filter(isStatus).filter((fact) => fact.at === null && fact.via === 'text');
  // Pods that are listed twice do not make a watch of the operators' table beside them.
  const byKind = groupBy(undated, ({ object }) => findSubjectKind(object));
  const watched = new Set([...byKind.values()].filter(repeatsCondition).flat());
  return facts.map((fact) => {
    if (!isStatus(fact) || fact.at !== null) return fact;
    if (fact.ago === undefined && (fact.via !== 'text' || watched.has(fact))) return fact;
    const at = givenTime - (fact.ago ?? 0);
    // The same table at another time is another observation.
    return { ...fact, id: hash(`${fact.id} ${at}`), at };
  });
}

/** Of several saved copies of an operator, only the last is known to have been current when the capture was taken. */
function addSaveTimes(facts: readonly CapturedFact[], saveTimes: SaveTimes, records: Span | null): CapturedFact[] {
  const copies = groupBy(facts.filter(isStatus).filter(isUndatedObject), ({ object }) => object);
  const lastCopies = new Set([...copies.values()].map((own) => sortByFact(own, (fact) => fact).at(-1)));
  return facts.map((fact) => {
    if (isStatus(fact)) return lastCopies.has(fact) ? { ...fact, saved: saveTimes.get(fact.path) } : fact;
    if (fact.kind !== 'snapshot' || fact.at !== null) return fact;
    // The audit log would have shown any later write, so a logged body holds until the log ends.
    if (fact.via === 'audit') return records ? { ...fact, saved: { from: 0, to: records.to } } : fact;
    return fact.via === 'object' ? { ...fact, saved: saveTimes.get(fact.path) } : fact;
  });
}

/** A live source goes on growing, so it counts only as far as it can have come when `capture` was added. */
function findAssumedTime(capture: Capture, earlier: readonly DatedCapture[]): number | null {
  const times = earlier.map(({ end, capture: other }) =>
    end !== null && isLive(other) ? Math.min(end, capture.added) : end,
  );
  const end = enclosingSpan(times)?.to;
  return end === undefined ? null : end + ASSUMED_DELAY;
}

function dateCapture(
  capture: Capture,
  storedFacts: readonly CapturedFact[],
  earlier: readonly DatedCapture[],
  revision: number,
): DatedCapture {
  const assumptions = new Set<string>();
  const givenTime = findGivenTime(capture, revision);
  const references = {
    givenTime,
    earlierTime: enclosingSpan(earlier.map(({ time }) => time))?.to ?? null,
    importedAt: capture.added,
  };
  const withYears = dropUnprovenRecoveries(fillYears(storedFacts, references, assumptions), assumptions);
  const datedFacts = givenTime === null ? withYears : applyGivenTime(withYears, givenTime);
  const records = enclosingSpan(datedFacts.flatMap(listRecordTimes));
  const stated = enclosingSpan(
    datedFacts.map((fact) => (fact.kind === 'clock' && fact.basis === 'capture' ? fact.at : null)),
  );
  const known = givenTime === null ? stated : { from: givenTime, to: givenTime };
  const saveTimes = findSaveTimes(datedFacts, known, records?.to ?? null, assumptions);
  const savedFacts = addSaveTimes(datedFacts, saveTimes, records);

  const savedAt = enclosingSpan([...saveTimes.values()].map(({ to }) => to))?.to;
  if (givenTime !== null && savedAt !== undefined && savedAt > givenTime)
    assumptions.add(
      `${capture.name} has objects from after its given time, so it is read as of ${formatTime(savedAt)}.`,
    );
  const estimated = savedAt ?? (records ? undefined : enclosingSpan(savedFacts.filter(isStatus).map(estimateTime))?.to);
  const end = enclosingSpan([known?.to, estimated, records?.to])?.to ?? null;
  const facts = dateContext(savedFacts, { known: known?.to, end }, assumptions);
  const common = { capture, facts, records, end, assumptions: [...assumptions] };
  if (known) return { ...common, time: known.from, timeBasis: givenTime === null ? 'stated' : 'given' };
  if (estimated !== undefined) return { ...common, time: estimated, timeBasis: 'estimated' };
  if (records) return { ...common, time: records.to, timeBasis: 'records' };
  if (!facts.some(isTimeless) || earlier.length === 0) return { ...common, time: null, timeBasis: 'unknown' };

  const assumedAt = findAssumedTime(capture, earlier);
  common.assumptions.push(
    `Capture ${capture.id} (${capture.name}) has no time. It is assumed to be newer than the data that was added before it.`,
  );
  const placed = assumedAt === null ? facts : facts.map((fact) => ({ ...fact, assumedAt }));
  return { ...common, facts: placed, time: assumedAt, end: assumedAt, timeBasis: 'assumed' };
}

/** `captures` are in the order in which they were added. Times that were given after `revision` are ignored. */
export function dateCaptures(
  captures: readonly Capture[],
  facts: readonly CapturedFact[],
  revision: number,
): DatedCapture[] {
  const factsByCapture = groupBy(facts, ({ capture }) => capture);
  const dated: DatedCapture[] = [];
  for (const capture of captures)
    dated.push(dateCapture(capture, factsByCapture.get(capture.id) ?? [], dated, revision));
  return dated;
}
