// Finds the window, and the incident in its report, that show a tracked incident as it is now.
import { sortBy } from 'es-toolkit';
import type { TrackedIncidentView } from '../../shared/api/view-responses';
import type { TrackedIncident } from '../../shared/domain/tracked-incident';
import { MINUTE, toRfc3339 } from '../../shared/lib/time';
import type { Evaluator } from '../evaluate/evaluator';
import { createMatcher } from '../evaluate/tracking/track-incidents';
import { requireCluster } from '../store/require-cluster';
import type { Store } from '../store/store';
import { findTrackedIncident } from '../store/tracking-rows';

/** The window reaches this far beyond the incident, to show what led up to it and how its objects recovered. */
const MARGIN = 5 * MINUTE;

async function followMerges(store: Store, cluster: string, id: string): Promise<TrackedIncident | undefined> {
  const incident = await findTrackedIncident(store, cluster, id);
  return (incident?.mergedInto ? await followMerges(store, cluster, incident.mergedInto) : undefined) ?? incident;
}

export async function queryTrackedIncident(
  evaluator: Evaluator,
  name: string,
  id: string,
): Promise<TrackedIncidentView> {
  const { key } = await requireCluster(evaluator.store, name);
  const tracked = await followMerges(evaluator.store, key, id);
  if (!tracked) return { view: null };
  const from = tracked.firstFrom - MARGIN;
  const toView = (to: number | undefined, incident: string): TrackedIncidentView => ({
    view: { from: toRfc3339(from), to: to === undefined ? undefined : toRfc3339(to), incident },
  });
  const end = tracked.closedAt === null ? undefined : tracked.closedAt + MARGIN;
  // Some rules report a state only while it lasts, so their incident is only in a window that ends before it did.
  for (const to of [end, tracked.lastSeen]) {
    const { incidents } = (await evaluator.evaluate(key, { from, to })).report;
    const candidates = incidents
      .filter(({ standing }) => !standing)
      .map((incident) => ({ ...incident, objects: incident.members.map(({ object }) => object) }));
    const [match] = sortBy(createMatcher(candidates)(tracked), [({ ongoing }) => end === undefined && !ongoing]);
    if (match) return toView(to, match.id);
  }
  return toView(end, tracked.idInReport);
}
