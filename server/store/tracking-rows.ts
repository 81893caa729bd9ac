// Tracked incidents and the state of their alerts are rows of `derived`. Unlike its other rows they cannot be made
// again, so their stamps say what they are, and no change of the rules or the data makes them stale.
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { TrackedIncident } from '../../shared/domain/tracked-incident';
import type { EmbeddedStore } from './embedded-store';
import { sql, type Sql } from './sql-text';
import type { CachedResult, Store } from './store';

export const INCIDENT_STAMP = 'incident';
/** The stamp and the name of a cluster's one row with all that is not an incident. */
export const TRACKING_STAMP = 'tracking';

const toRowName = (id: string): string => `${INCIDENT_STAMP} ${id}`;

async function selectBodies<Body>({ engine }: Store, cluster: string, condition: Sql): Promise<Body[]> {
  const { text, values } = sql`SELECT body FROM derived WHERE cluster = ${cluster} AND ${condition}`;
  return (await engine.query<{ body: string }>(text, values, cluster)).map(({ body }) => JSON.parse(body) as Body);
}

export async function findTrackedIncident(store: Store, cluster: string, id: string) {
  return (await selectBodies<TrackedIncident>(store, cluster, sql`name = ${toRowName(id)}`)).at(0);
}

export async function loadTrackingRows<State>(store: Store, cluster: string) {
  const [state] = await selectBodies<State>(store, cluster, sql`stamp = ${TRACKING_STAMP}`);
  const incidents = await selectBodies<TrackedIncident>(store, cluster, sql`stamp = ${INCIDENT_STAMP}`);
  return { state, incidents: incidents.toSorted((a, b) => a.firstFrom - b.firstFrom) };
}

export const toTrackingRows = (
  cluster: string,
  state: object,
  incidents: readonly TrackedIncident[],
): CachedResult[] => [
  { cluster, name: TRACKING_STAMP, stamp: TRACKING_STAMP, body: JSON.stringify(state) },
  ...incidents.map((incident) => ({
    cluster,
    name: toRowName(incident.id),
    stamp: INCIDENT_STAMP,
    body: JSON.stringify(incident),
  })),
];

export async function deleteTrackingRows({ db }: EmbeddedStore, cluster: string): Promise<void> {
  const { text, values } = sql`DELETE FROM derived
    WHERE cluster = ${cluster} AND stamp IN (${INCIDENT_STAMP}, ${TRACKING_STAMP})`;
  await db.transaction((query) => query(text, values));
}

/** This is asked every few seconds, so the records of thousands of imported runs are not parsed for it. */
export async function listLiveClusters({ db }: EmbeddedStore): Promise<ClusterRecord[]> {
  const rows = await db.query<{ body: string }>(`SELECT body FROM clusters WHERE contains(body, '"live":true')`);
  return rows.map(({ body }) => JSON.parse(body) as ClusterRecord).filter(({ live }) => live);
}
