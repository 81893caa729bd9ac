// What the rules about a CSV's present phase share.
import { isFromObject, type CsvPhase } from '../../../shared/domain/facts';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { describeState } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { HOUR } from '../../../shared/lib/time';
import { citeSnapshot, distinctReasons } from '../common/citations';
import { labelMinDuration } from '../common/labelled-facts';
import { formatCsvPhase, lastSeenAt, latestSnapshots, type Snapshot } from '../common/latest-snapshots';
import type { DraftFinding, RuleContext } from '../rule';

/** A CSV's phase stands in a finding where a condition would. */
export const CSV_PHASE = 'Phase';

/** Events expire and logs are rotated, so their last word on a CSV counts as its present phase only for this long. */
const MAX_EVENT_AGE = HOUR;

const isFromEvent = ({ via }: Snapshot): boolean => via === 'event' || via === 'log';

/** Whether the snapshot is an event or a log line that is too old to show the CSV's present phase. */
export function isOutdatedEvent({ range }: Pick<RuleContext, 'range'>, csv: Snapshot): boolean {
  return (
    isFromEvent(csv) && csv.at !== null && range !== null && csv.at < Math.max(range.from, range.to - MAX_EVENT_AGE)
  );
}

/** The newest snapshot of each CSV whose present phase is known. */
export const listPresentCsvs = (context: RuleContext): Snapshot[] =>
  latestSnapshots(context).filter((snapshot) => snapshot.phases && !isOutdatedEvent(context, snapshot));

export const measurePhase = ({ from, to }: Pick<DraftFinding, 'from' | 'to'>): number =>
  from === null || to === null ? 0 : to - from;

/** `from` is when the CSV entered the phase, or the first of those that count with it. */
export function draftCsvPhase(
  context: RuleContext,
  csv: Snapshot,
  current: CsvPhase,
  from: number | null,
): Omit<DraftFinding, 'nextStep'> {
  const { object, path, line } = csv;
  const to = from === null ? null : lastSeenAt(csv);
  const duration = measurePhase({ from, to });
  const state =
    duration > 0 ? `has been ${current.phase} for at least ${formatDuration(duration)}` : `is ${current.phase}`;
  return {
    object,
    from,
    to,
    ongoing: true,
    // A later event may be missing, and so may the phases between two tables.
    confidence: isFromObject(csv) || (!isFromEvent(csv) && duration === 0) ? 'proven' : 'likely',
    condition: {
      type: CSV_PHASE,
      status: current.phase,
      reason: current.reason,
      message: current.message,
      from,
      to,
      path,
      line,
    },
    reasons: distinctReasons([current]),
    title: describeState(object, current.phase, csv.deletedAt === undefined),
    summary: `CSV ${parseObjectKey(object).name} ${state}${current.reason && ` (${current.reason})`}.`,
    facts: [labelMinDuration(duration)],
    evidence: [citeSnapshot(csv, `${context.subjectName(object)} is in ${formatCsvPhase(current)}`)],
  };
}
