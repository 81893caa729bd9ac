import { buildDemoClusters } from '../demo/demo-clusters';
import type { BackgroundJudge } from '../evaluate/evaluator';
import type { EmbeddedStore } from '../store/embedded-store';
import { importFiles } from './import-files';

/** Adds the demo's made-up clusters to the store, and returns the name of the one to show first. */
export async function importDemo(store: EmbeddedStore, judge: BackgroundJudge): Promise<string> {
  const clusters = buildDemoClusters();
  for (const { name, labels, files } of clusters) {
    // Made-up data must never be mixed into a user's cluster that has the same name.
    if (await store.findCluster(name)) continue;
    const inputs = Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text), size: text.length }));
    await importFiles(store, name, inputs, { labels });
    await judge.refreshSummary(name);
  }
  return clusters[0]?.name ?? '';
}
