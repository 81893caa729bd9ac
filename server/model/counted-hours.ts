// Dates the hours of APIRequestCounts. They never date a capture, so they change no finding.
import { compact, maxBy, partition, uniqBy } from 'es-toolkit';
import type { Captured } from '../../shared/domain/model';
import {
  dateSlot,
  findLastStart,
  startOfHour,
  type CountedHour,
  type CountsFact,
} from '../../shared/domain/writes/request-counts';
import { formatTime } from '../../shared/format/times';
import { DAY, HOUR, enclosingSpan } from '../../shared/lib/time';
import type { DatedCapture } from './captures/date-captures';

type IdentifiedHour = CountedHour & { id: number };

const listCountsFacts = ({ facts }: DatedCapture): Captured<CountsFact>[] =>
  facts.filter((fact) => fact.kind === 'counts');

function dateHours(facts: readonly Captured<CountsFact>[], savedAt: number): IdentifiedHour[] {
  return facts.map(({ id, resource, version, counts, from, at, slot }) => {
    const span = slot ? dateSlot(slot, savedAt) : { from: from ?? 0, to: at ?? 0 };
    return { id, resource, version, counts, ...span };
  });
}

/**
 * The rings show the hour of the day at which they were saved. Of the days, the one nearest to the data around them is
 * taken, so that two files with the same hours are not added. Returns the end of that hour.
 */
function guessSaveTime(dated: DatedCapture, facts: readonly CountsFact[], endOfOtherData: number): number {
  const slots = compact(facts.map(({ slot }) => slot));
  const created = enclosingSpan(slots.map((slot) => slot.created))?.to ?? 0;
  const clockTimes = dated.facts.map((fact) => (fact.kind === 'clock' ? fact.at : null));
  // A live source goes on growing, so it counts only as far as it can have come when this capture was added.
  const around = dated.end ?? enclosingSpan(clockTimes)?.to ?? Math.min(endOfOtherData, dated.capture.added);
  const nearby = Math.max(around, created) || dated.capture.added;
  const withCurrentHour = slots.filter(({ currentHour }) => currentHour !== undefined);
  const newest = maxBy(withCurrentHour, ({ resourceVersion }) => Number(resourceVersion) || 0);
  if (newest?.currentHour === undefined) return nearby;
  const end = findLastStart(newest.currentHour, nearby + DAY / 2) + HOUR;
  return end < startOfHour(created) ? end + DAY : end;
}

export function buildCountedHours(captures: readonly DatedCapture[], assumptions: Set<string>): CountedHour[] {
  const [timed, untimed] = partition(captures, ({ timeBasis }) => timeBasis === 'stated' || timeBasis === 'given');
  let hours = timed.flatMap((dated) => dateHours(listCountsFacts(dated), dated.end ?? 0));
  for (const dated of untimed) {
    const [undated, withTimes] = partition(listCountsFacts(dated), ({ slot }) => slot !== undefined);
    hours = hours.concat(dateHours(withTimes, 0));
    if (undated.length === 0) continue;
    const knownIds = new Set(hours.map(({ id }) => id));
    const facts = undated.filter(({ id }) => !knownIds.has(id));
    if (facts.length === 0) continue;
    const endOfOtherData = enclosingSpan([...captures.map(({ end }) => end), ...hours.map(({ to }) => to)])?.to ?? 0;
    const savedAt = guessSaveTime(dated, facts, endOfOtherData);
    hours = hours.concat(dateHours(facts, savedAt));
    assumptions.add(
      `APIRequestCounts have hours but no dates. Those of ${dated.capture.name} are read as of ${formatTime(savedAt)}, which may be the wrong day. Give their time with --captured-at, or correct the capture's time.`,
    );
  }
  return uniqBy(hours, ({ id }) => id);
}
