import { demoClusters } from '../demo/story';
import type { Evaluator } from '../evaluate/evaluator';
import type { EmbeddedStore } from '../store/embedded-store';
import { importFiles } from './import-files';

/** Returns the name of the cluster to look at first. */
export async function importDemo(store: EmbeddedStore, workspace: Evaluator): Promise<string> {
  const clusters = demoClusters();
  for (const { name, labels, files } of clusters) {
    // Made-up data must never be mixed into a cluster of the user's that has the same name.
    if (await store.findCluster(name)) continue;
    const sources = Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text), size: text.length }));
    await importFiles(store, name, sources, { labels });
    await workspace.refreshSummary(name);
  }
  return clusters[0]?.name ?? '';
}
