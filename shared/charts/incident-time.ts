// When an incident began and ended, and how well the data shows that.
import type { BriefOverview } from '../api/overview-responses';
import { operatorKey } from '../domain/object-keys';
import type { BriefFinding, Incident } from '../domain/report';
import { listFindings, parseRange } from '../domain/report-helpers';
import { findTimePrecision } from '../format/time-precision';
import { SECOND, parseTime, type Span } from '../lib/time';
import { createStateFinder, findLatestState, isFault } from './condition-states';

export interface IncidentTime extends Span {
  /** How far its times may be off. */
  precision: number;
  /** `from` is when it was first seen, and it may be any older. */
  startUnknown: boolean;
}

function listTimelines({ operators, subjects }: BriefOverview, objects: string[]) {
  const all = [...operators.map(({ name, conditions }) => ({ object: operatorKey(name), conditions })), ...subjects];
  return all.filter(({ object }) => objects.includes(object));
}

/** A pattern of writes has a known start only if the log covers enough time before it to have shown it. */
function beginsWithItsLog({ coverage }: BriefOverview, { from, needs }: BriefFinding): boolean {
  const start = parseTime(from);
  if (needs.signal !== 'writes' || start === null) return false;
  return !coverage.writes.some((span) => span.from <= start - needs.seconds * SECOND && span.to >= start);
}

/** Null if the data has no times. */
export function findIncidentTime(overview: BriefOverview, incident: Incident): IncidentTime | null {
  const span = parseRange(incident);
  if (!span) return null;
  const timelines = listTimelines(
    overview,
    incident.members.map(({ object }) => object),
  );
  const firstFindings = listFindings(overview.report, incident).filter(({ from }) => from === incident.from);
  const startUnknown =
    timelines.some(({ object, conditions }) =>
      conditions.some(({ type, runs }) =>
        runs.some(
          (interval) =>
            interval.from === span.from && interval.startUnknown && createStateFinder(object)(type, interval),
        ),
      ),
    ) || firstFindings.some((finding) => beginsWithItsLog(overview, finding));
  return { ...span, startUnknown, precision: findTimePrecision(overview, span.from, span.to) };
}

/** A table has no clock, but its SINCE column says how long the incident's start had been at fault. */
export function findIncidentAge(overview: BriefOverview, { members }: Incident): number | null {
  const [timeline] = listTimelines(
    overview,
    members.slice(0, 1).map(({ object }) => object),
  );
  const state = timeline && findLatestState(timeline);
  return (isFault(state) && state?.age) || null;
}
