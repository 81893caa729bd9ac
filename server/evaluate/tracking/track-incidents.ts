// Gives the incidents of a live cluster's newest report the identities that they had in the judgements before.
import { intersection, pick, sortBy, union } from 'es-toolkit';
import type { ListedKnownIssue } from '../../../shared/api/known-issues';
import type { OpenFinding, TrackedIncident, Tracking } from '../../../shared/domain/tracked-incident';
import { shortHash } from '../../../shared/lib/hash';
import { groupBy } from '../../../shared/lib/lists';
import { HOUR, MINUTE, enclosingSpan, parseTime, wallClock } from '../../../shared/lib/time';
import type { Evaluator, WindowReport } from '../evaluator';
import { OpenFindings } from './open-findings';
import { listSightings, updateFindingEnds, type Sighting } from './sightings';

/** In a longer window, one finding would join today's fault with that of last week. */
export const LIVE_WINDOW = HOUR;
/** A fault on the objects of an incident that ended less than this long ago is that incident again. */
const RETURN_PERIOD = HOUR;
/** `judgedUntil` is rounded down to this, so that a quiet cluster's tracking seldom has to be stored again. */
const JUDGED_UNTIL_STEP = 10 * MINUTE;
const ID_LENGTH = 10;

type WithObjects = Pick<TrackedIncident, 'objects'>;
type Rated = Pick<OpenFinding, 'severity' | 'isKnown'>;

/** Returns a function that lists the candidates which share an object: those with the start first, then the most alike. */
export function createMatcher<Candidate extends WithObjects>(candidates: readonly Candidate[]) {
  const entries = candidates.flatMap((candidate) => candidate.objects.map((object) => ({ object, candidate })));
  const byObject = groupBy(entries, ({ object }) => object);
  return ({ objects }: WithObjects): Candidate[] => {
    const sharing = new Set(objects.flatMap((object) => byObject.get(object) ?? []).map(({ candidate }) => candidate));
    return sortBy(
      [...sharing],
      [
        (candidate) => !candidate.objects.includes(objects[0] ?? ''),
        (candidate) => -intersection(candidate.objects, objects).length,
      ],
    );
  };
}

function rate(findings: readonly Rated[]): Pick<TrackedIncident, 'severity' | 'isKnown'> {
  const unknown = findings.filter(({ isKnown }) => !isKnown);
  const isCritical = unknown.some(({ severity }) => severity === 'critical');
  return { severity: isCritical ? 'critical' : 'warning', isKnown: unknown.length === 0 };
}

/** The same fault gets the same ID, so that a crash before the ID is stored does not give it a second one. */
function createId(cluster: string, { objects, from }: Sighting, takenIds: Set<string>): string {
  let id = shortHash(`${cluster} ${objects[0]} ${from}`, ID_LENGTH);
  while (takenIds.has(id)) id = shortHash(id, ID_LENGTH);
  takenIds.add(id);
  return id;
}

function trackIncidents(
  previous: Tracking,
  windowReport: WindowReport,
  knownIssues: readonly ListedKnownIssue[],
  now: number,
): Tracking {
  const { report, window, analysis } = windowReport;
  const dataEnd = Math.min(parseTime(report.range.to) ?? now, now);
  const findings = new OpenFindings(windowReport, knownIssues);
  const sightings = listSightings(report, previous, dataEnd);
  const kept = previous.incidents.filter(({ closedAt }) => closedAt === null || closedAt >= dataEnd - RETURN_PERIOD);
  const incidents = new Map(kept.map((incident) => [incident.id, incident]));

  function update(identity: Pick<TrackedIncident, 'id' | 'firstFrom' | 'from'>, seen: Sighting, before: OpenFinding[]) {
    const { incident } = seen;
    const openFindings = [...seen.ongoing.map((one) => findings.fromOngoing(one)), ...findings.keepUnobserved(before)];
    const missed = seen.missed.map(({ severity, known }) => ({ severity, isKnown: known !== null }));
    const ends = [...seen.findings.map(({ to }) => parseTime(to)), ...openFindings.map(({ lastSeen }) => lastSeen)];
    const lastSeen = enclosingSpan(ends)?.to ?? dataEnd;
    incidents.set(identity.id, {
      ...pick(identity, ['id', 'firstFrom', 'from']),
      ...pick(incident, ['title', 'start']),
      ...rate([...(openFindings.length > 0 ? openFindings : before), ...missed]),
      idInReport: incident.id,
      operator: analysis.naming.owningOperator(seen.objects[0] ?? ''),
      objects: union(
        seen.objects,
        openFindings.map(({ object }) => object),
      ),
      lastSeen,
      closedAt: openFindings.length > 0 ? null : Math.max(dataEnd, lastSeen),
      openFindings,
    });
  }

  function updateUnreported(incident: TrackedIncident): void {
    const openFindings = findings.keepUnobserved(incident.openFindings);
    const state = openFindings.length > 0 ? rate(openFindings) : { closedAt: Math.max(dataEnd, incident.lastSeen) };
    incidents.set(incident.id, { ...incident, ...state, openFindings });
  }

  // If an open incident has split, it goes on as a part that is ongoing, and preferably the one with its start.
  const matchSightings = createMatcher(sightings);
  const bySighting = groupBy(
    kept.filter(({ closedAt }) => closedAt === null),
    (incident) => sortBy(matchSightings(incident), [({ ongoing }) => ongoing.length === 0])[0],
  );
  for (const [seen, group] of bySighting) {
    // Of several that have merged, the one that has called for most attention goes on, or else the oldest.
    const [survivor, ...merged] = sortBy(group, ['isKnown', ({ severity }) => severity !== 'critical']);
    if (!seen || !survivor) {
      group.forEach(updateUnreported);
      continue;
    }
    const firstFrom = enclosingSpan([seen.from, ...group.map((incident) => incident.firstFrom)])?.from ?? seen.from;
    const before = group.flatMap(({ openFindings }) => openFindings);
    update({ ...survivor, firstFrom }, seen, before);
    for (const incident of merged)
      incidents.set(incident.id, { ...incident, closedAt: dataEnd, mergedInto: survivor.id, openFindings: [] });
  }

  const matchClosed = createMatcher(kept.filter(({ closedAt }) => closedAt !== null));
  const returnedIds = new Set<string>();
  const takenIds = new Set(previous.incidents.map(({ id }) => id));
  for (const seen of sightings) {
    if (bySighting.has(seen) || seen.ongoing.length + seen.missed.length === 0) continue;
    const returned = matchClosed(seen).find(({ id }) => !returnedIds.has(id));
    const id = returned?.id ?? createId(analysis.cluster.key, seen, takenIds);
    returnedIds.add(id);
    update({ id, firstFrom: Math.min(returned?.firstFrom ?? Infinity, seen.from), from: seen.from }, seen, []);
  }

  return {
    since: previous.since,
    judgedUntil: dataEnd - (dataEnd % JUDGED_UNTIL_STEP),
    findingEnds: updateFindingEnds(report, previous, window.from),
    incidents: [...incidents.values()],
  };
}

/** Judges the last hour of a cluster's data, or all that has come since the last judgement if that is more. */
export async function judgeLiveCluster(evaluator: Evaluator, cluster: string, previous: Tracking): Promise<Tracking> {
  const recent = await evaluator.evaluate(cluster, { last: LIVE_WINDOW }, true);
  const from = Math.max(previous.since, previous.judgedUntil ?? 0);
  const windowReport = from < recent.window.from ? await evaluator.evaluate(cluster, { from }, true) : recent;
  return trackIncidents(previous, windowReport, await evaluator.listKnownIssues(), wallClock());
}
