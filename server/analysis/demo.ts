import { demoClusters } from '../demo/story';
import type { EmbeddedStore } from '../store/embedded';
import { importSources } from './import';
import type { Workspace } from './workspace';

/** Returns the name of the cluster to look at first. */
export async function importDemo(store: EmbeddedStore, workspace: Workspace): Promise<string> {
  const clusters = demoClusters();
  for (const { name, labels, files } of clusters) {
    // Made-up data must never be mixed into a cluster of the user's that has the same name.
    if (await store.cluster(name)) continue;
    const sources = Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text), size: text.length }));
    await importSources(store, name, sources, { labels });
    await workspace.refresh(name);
  }
  return clusters[0]?.name ?? '';
}
