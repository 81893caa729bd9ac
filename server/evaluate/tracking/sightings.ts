// Sorts the findings of each incident in a report by what they add to the judgements before it.
import { partition, uniq } from 'es-toolkit';
import { STALE_AFTER } from '../../../shared/domain/cluster-health';
import type { Finding, Incident, Report } from '../../../shared/domain/report';
import { pairIncidentsWithFindings } from '../../../shared/domain/report-helpers';
import type { Tracking } from '../../../shared/domain/tracked-incident';
import { SECOND, enclosingSpan, parseTime } from '../../../shared/lib/time';
import { findStart } from '../incidents/build-incidents';
import { isNotice } from '../incidents/unhealthy-objects';

/** A second source of the same change may move a finding's end by this much. */
const MAX_END_CORRECTION = 2 * SECOND;

/** One incident as one report shows it. */
export interface Sighting {
  incident: Incident;
  /** Its start, and then the objects of its findings. */
  objects: string[];
  /** All its findings but standing notices. */
  findings: Finding[];
  /** Those of them that are ongoing, and were tracked already or have grown. */
  ongoing: Finding[];
  /** Those that both began and ended since the last judgement. */
  missed: Finding[];
  /** When the ongoing and the missed ones began. */
  from: number;
}

const toEndKey = ({ kind, object }: Finding): string => `${kind} ${object}`;

/** `dataEnd` stands in for the times that a finding lacks. */
export function listSightings(report: Report, previous: Tracking, dataEnd: number): Sighting[] {
  const openIds = new Set(previous.incidents.flatMap(({ openFindings }) => openFindings.map(({ id }) => id)));
  const findPreviousEnd = (finding: Finding): number => previous.findingEnds[toEndKey(finding)] ?? 0;

  function isNew(finding: Finding): boolean {
    const to = parseTime(finding.to);
    if (!finding.ongoing) return (to ?? 0) > Math.max(previous.since, findPreviousEnd(finding) + MAX_END_CORRECTION);
    // Old data, such as the beginning of a followed log, also ends with findings that are ongoing.
    const mayLastUntil = (to ?? dataEnd) + Math.max(finding.needs.seconds * SECOND, STALE_AFTER);
    return mayLastUntil >= previous.since && (to ?? dataEnd) > findPreviousEnd(finding);
  }

  /** A finding that has returned also sums up its earlier times. */
  function findLatestStart(finding: Finding): number {
    const times = [findStart(finding), ...finding.evidence.map(({ at }) => at), finding.to].map(parseTime);
    const after = openIds.has(finding.id) ? 0 : findPreviousEnd(finding);
    return times.find((at) => at !== null && at > after) ?? dataEnd;
  }

  return pairIncidentsWithFindings(report).flatMap(({ incident, findings: all }) => {
    const findings = all.filter((finding) => !isNotice(finding));
    const counted = findings.filter((finding) => openIds.has(finding.id) || isNew(finding));
    if (counted.length === 0) return [];
    const [ongoing, ended] = partition(counted, (finding) => finding.ongoing);
    const missed = ended.filter(({ id }) => !openIds.has(id));
    const objects = uniq([...incident.members.slice(0, 1), ...findings].map(({ object }) => object));
    const from = enclosingSpan([...ongoing, ...missed].map(findLatestStart))?.from ?? dataEnd;
    return { incident, objects, findings, ongoing, missed, from };
  });
}

/** An end that lies before the window is forgotten once no finding has it. */
export function updateFindingEnds({ findings }: Report, previous: Tracking, windowStart: number) {
  const ends = new Map(Object.entries(previous.findingEnds).filter(([, end]) => end >= windowStart));
  for (const finding of findings.filter(({ severity }) => severity !== 'info')) {
    const key = toEndKey(finding);
    ends.set(key, Math.max(ends.get(key) ?? 0, parseTime(finding.to) ?? 0));
  }
  return Object.fromEntries(ends);
}
