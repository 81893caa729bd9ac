// Corrects the time of a capture, and removes one with all that came with it.
import { isLive, listCapturesAt, type Capture } from '../../../shared/domain/capture';
import { UserError } from '../../../shared/lib/errors';
import { wallClock } from '../../../shared/lib/time';
import type { EditableCluster } from '../cluster-rows';
import { buildRatesUpdate, restoreReplacedWrites } from '../duplicate-writes';
import type { EmbeddedStore } from '../embedded-store';
import { DELETE_UNUSED_FIELDS } from '../retention';

function requireCapture({ name, captures }: EditableCluster, id: string): Capture {
  const capture = listCapturesAt(captures).find((candidate) => String(candidate.id) === id);
  if (!capture) throw new UserError(`The cluster "${name}" has no capture ${id}.`, 404);
  return capture;
}

const replaceCapture = ({ captures }: EditableCluster, changed: Capture): Capture[] =>
  captures.map((capture) => (capture.id === changed.id ? changed : capture));

/** Null takes a correction back. */
export function setCaptureTime(store: EmbeddedStore, name: string, id: string, at: number | null): Promise<void> {
  return store.updateCluster(name, (cluster) => {
    const capture = requireCapture(cluster, id);
    if (isLive(capture)) throw new UserError('The records of a live source have their own times.', 409);
    if (at !== null && at > wallClock()) throw new UserError('A capture cannot have been taken in the future.');
    const revision = cluster.revision + 1;
    const givenTimes = [...capture.givenTimes, { revision, at }];
    return { ...cluster, revision, captures: replaceCapture(cluster, { ...capture, givenTimes }) };
  });
}

/** A live source that goes on sending begins a new capture. */
export function removeCapture(store: EmbeddedStore, name: string, id: string): Promise<void> {
  return store.updateCluster(name, async (cluster, query) => {
    const capture = requireCapture(cluster, id);
    const isOwnRow = `cluster = $cluster AND ${isLive(capture) ? 'live AND path = $own' : 'NOT live AND batch = $own'}`;
    const values = { cluster: cluster.key, own: capture.batch ?? capture.name };
    await query(buildRatesUpdate(isOwnRow, -1), values);
    const tables = isLive(capture) ? ['writes', 'facts'] : ['writes', 'facts', 'fields'];
    for (const table of tables) await query(`DELETE FROM ${table} WHERE ${isOwnRow}`, values);
    await query(`DELETE FROM inputs WHERE cluster = ? AND (body ->> '$.capture') = ?`, [cluster.key, id]);
    await query(DELETE_UNUSED_FIELDS, { cluster: cluster.key });
    await restoreReplacedWrites(query, cluster.key);

    const revision = cluster.revision + 1;
    const captures = replaceCapture(cluster, { ...capture, labels: {}, clusterId: undefined, removedIn: revision });
    const remaining = listCapturesAt(captures);
    // A label that came with this capture gets the value that it would have had without it.
    const kept = Object.entries(cluster.labels).filter(([key, value]) => capture.labels[key] !== value);
    const restored = remaining.toReversed().flatMap(({ labels }) => Object.entries(labels));
    const labels = Object.fromEntries([...restored.filter(([key]) => key in cluster.labels), ...kept]);
    const live = cluster.live && (!isLive(capture) || remaining.some(isLive));
    return { ...cluster, revision, epoch: wallClock(), live, captures, labels };
  });
}
