// Says when the cluster was being updated.
import type { UpdateHistoryEntry } from '../../../shared/domain/facts';
import { conditionIntervals, type ClusterModel } from '../../../shared/domain/model';

/** The newest comes first. */
export function listUpdates({ clusterVersion }: ClusterModel): Omit<UpdateHistoryEntry, 'version'>[] {
  // The oldest entry of the history is the install.
  if (clusterVersion?.history.length) return clusterVersion.history.slice(0, -1);
  // CI intervals and metrics have no history, but they show when the ClusterVersion was Progressing.
  const progressing = conditionIntervals(clusterVersion, 'Progressing');
  return progressing
    .filter(({ status }) => status === 'True')
    .map((interval) => ({ ...interval, completed: interval !== progressing.at(-1) }))
    .toReversed();
}
