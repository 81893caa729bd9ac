// library-go logs a status twice: as a diff before it writes it, and as an event once the write has succeeded. This
// makes one observation of the two, and drops the diffs that other lines show not to have been written.
import { partition } from 'es-toolkit';
import type { ConditionStatus } from '../../shared/domain/facts';
import { MINUTE, SECOND } from '../../shared/lib/time';
import { estimateTime, sortByFact, type Observation } from './observations';

/** The API server ends a request after this long. */
const MAX_WRITE_DURATION = MINUTE;
/** A failed write is tried again at once, and each attempt has a new `lastTransitionTime`. */
const MAX_RETRY_DELAY = 10 * SECOND;

/** Of a log's lines, only a diff has a `lastTransitionTime`. */
export const isDiff = ({ fact, condition }: Observation): boolean =>
  fact.via === 'log' && condition.since !== undefined;
const getTime = ({ fact }: Observation): number => estimateTime(fact) ?? 0;
const getSince = (observation: Observation): number => observation.condition.since ?? getTime(observation);

/** The event stands for both, since it names the earlier status. It takes the reason, which only the diff has. */
function mergeIntoEvents(oldestFirst: readonly Observation[]): Observation[] {
  const nextEvents = new Map<ConditionStatus, Observation>();
  const kept: Observation[] = [];
  for (const observation of oldestFirst.toReversed()) {
    const { status, reason } = observation.condition;
    const event = nextEvents.get(status);
    if (!isDiff(observation)) {
      const copy = { ...observation, condition: { ...observation.condition } };
      nextEvents.set(status, copy);
      kept.push(copy);
    } else if (event && getTime(event) - getSince(observation) <= MAX_WRITE_DURATION) event.condition.reason ||= reason;
    else kept.push(observation);
  }
  return kept.toReversed();
}

/** Whether the later diff shows that the object never had the change in the earlier one. */
function isDisprovedBy(earlier: Observation, later: Observation): boolean {
  const delay = getSince(later) - getSince(earlier);
  const isRetry = earlier.condition.status === later.condition.status && delay > 0 && delay <= MAX_RETRY_DELAY;
  return isDiff(earlier) && (delay < 0 || isRetry);
}

/** A diff is made from a cached copy of the object, which may still lack the change that an event has confirmed. */
const isOutdatedBy = (diff: Observation, event: Observation): boolean =>
  !isDiff(event) &&
  diff.condition.status !== event.condition.status &&
  getSince(diff) < getTime(event) - MAX_RETRY_DELAY;

function dropUnwrittenDiffs(oldestFirst: readonly Observation[]): Observation[] {
  const kept: Observation[] = [];
  for (const observation of oldestFirst) {
    let previous = kept.at(-1);
    while (isDiff(observation) && previous && isDisprovedBy(previous, observation)) {
      kept.pop();
      previous = kept.at(-1);
    }
    if (!isDiff(observation) || !previous || !isOutdatedBy(observation, previous)) kept.push(observation);
  }
  return kept;
}

/** A log has every change, so a status lasted until the diff that shows another. */
const markChanges = (oldestFirst: readonly Observation[]): Observation[] =>
  oldestFirst.map((observation, index) => {
    const { condition } = observation;
    const previousStatus = oldestFirst[index - 1]?.condition.status ?? condition.status;
    const isChange = isDiff(observation) && previousStatus !== condition.status;
    return isChange ? { ...observation, condition: { ...condition, change: {} } } : observation;
  });

const describeLine = ({ fact, condition }: Observation): string =>
  JSON.stringify([fact.capture, fact.path, condition.status, condition.message]);

/** Takes and returns the observations of one condition, from all sources. */
export function reconcileLoggedDiffs(observations: readonly Observation[]): readonly Observation[] {
  const diffs = observations.filter(isDiff);
  if (diffs.length === 0) return observations;
  const [logged, others] = partition(observations, ({ fact }) => fact.via === 'log');
  const [dated, undated] = partition(logged, ({ fact }) => estimateTime(fact) !== null);
  // Where the times were cut from the lines, the diffs still have their own, and so they stand for the events.
  const shownByDiffs = new Set(diffs.map(describeLine));
  return [
    ...others,
    ...undated.filter((event) => !shownByDiffs.has(describeLine(event))),
    ...markChanges(dropUnwrittenDiffs(mergeIntoEvents(sortByFact(dated, ({ fact }) => fact)))),
  ];
}
