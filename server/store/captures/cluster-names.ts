// Chooses the cluster for each cluster ID in an import, so that the data of two clusters is never judged as one.
import { listCapturesAt } from '../../../shared/domain/capture';
import type { Store } from '../store';

/** Leaves room for a suffix within the 128 characters of a cluster's name. */
export const MAX_STEM_LENGTH = 116;

/** It is undefined if there is no such cluster, and null if none of its captures has a ClusterVersion. */
async function findClusterId(store: Store, name: string): Promise<string | null | undefined> {
  const cluster = await store.findCluster(name);
  if (!cluster) return undefined;
  const captures = cluster.captures ?? (await store.listCaptures(cluster)).captures;
  return listCapturesAt(captures).find(({ clusterId }) => clusterId)?.clusterId ?? null;
}

/**
 * Returns a name for each ID. `name` takes its own ID, or the first if it has none. Any other ID goes to `NAME-2`,
 * `NAME-3` and so on, whichever is free or has that ID. Files that fit none of several IDs go to `NAME-unassigned`.
 */
export async function chooseClusterNames(store: Store, name: string, clusterIds: readonly (string | null)[]) {
  const ownId = (await findClusterId(store, name)) ?? clusterIds[0];
  const stem = name.slice(0, MAX_STEM_LENGTH);
  const names: string[] = [];
  const findOtherName = async (clusterId: string, suffix = 2): Promise<string> => {
    const candidate = `${stem}-${suffix}`;
    const takenBy = await findClusterId(store, candidate);
    const fits = !names.includes(candidate) && (takenBy === undefined || takenBy === clusterId);
    return fits ? candidate : findOtherName(clusterId, suffix + 1);
  };
  for (const clusterId of clusterIds) {
    if (clusterId === null) names.push(clusterIds.length === 1 ? name : `${stem}-unassigned`);
    else names.push(clusterId === ownId ? name : await findOtherName(clusterId));
  }
  return names;
}
