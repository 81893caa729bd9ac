// A cluster is always read and judged in an embedded store, and then published to the lake with its findings.
import type { ImportResult } from '../../shared/api/responses';
import { UserError } from '../../shared/lib/errors';
import { wallClock } from '../../shared/lib/time';
import { Evaluator, summaryStamp } from '../evaluate/evaluator';
import type { Settings } from '../evaluate/settings';
import { DuckDbLakeEngine } from '../lake/duckdb-engine';
import { fetchCluster, publishCluster, tidyLake } from '../lake/publish';
import { EmbeddedStore } from '../store/embedded-store';
import { Store } from '../store/store';
import type { ImportOptions } from './import-files';
import type { InputFile } from './input-files';
import { withScratchFolder } from './scratch-folder';
import { withTemporaryImport } from './temporary-import';

async function judgeAndPublish(
  workspace: Evaluator,
  store: EmbeddedStore,
  key: string,
  lake: string,
  replace: boolean,
): Promise<boolean> {
  // The new epoch tells a running server that what it keeps of an earlier copy is void.
  await store.updateCluster(key, (cluster) => ({ ...cluster, live: false, epoch: wallClock() }));
  await workspace.refreshSummary(key);
  return publishCluster(store, key, lake, replace);
}

function withLake<T>(lake: string, work: (published: Store) => Promise<T>): Promise<T> {
  const published = new Store(new DuckDbLakeEngine(lake));
  return work(published).finally(() => published.close());
}

export function importToLake(
  lake: string,
  name: string,
  sources: readonly InputFile[],
  settings: Settings,
  options: ImportOptions,
  replace: boolean,
): Promise<ImportResult> {
  return withTemporaryImport(name, sources, settings, options, async (workspace, store, result) => {
    if (await judgeAndPublish(workspace, store, name, lake, replace)) return result;
    // A retry finds its own earlier work. Other data or labels under that name must not be dropped in silence.
    const other = await withLake(lake, async (published) => {
      if ((await published.contentChecksum(name)) !== (await store.contentChecksum(name))) return 'data';
      const labels = (await published.findCluster(name))?.labels ?? {};
      return Object.entries(options.labels ?? {}).some(([key, value]) => labels[key] !== value) && 'labels';
    });
    if (other)
      throw new UserError(
        `The lake already has a cluster "${name}" with other ${other}. Choose another name, or give --replace.`,
        409,
      );
    return { ...result, added: { writes: 0, facts: 0 } };
  });
}

export async function copyToLake(
  store: EmbeddedStore,
  lake: string,
  settings: Settings,
  replace: boolean,
  tell: (line: string) => void,
): Promise<void> {
  const workspace = new Evaluator(store, settings);
  for (const { key, name } of await store.listClusters()) {
    tell(
      `${name}: ${(await judgeAndPublish(workspace, store, key, lake, replace)) ? 'copied' : 'left as it is in the lake; give --replace to copy it again'}`,
    );
  }
}

async function findOutdatedClusters(lake: Store, { thresholds }: Settings): Promise<{ keys: string[]; total: number }> {
  const [clusters, summaries] = [await lake.listClusters(), await lake.listCachedSummaries()];
  const stamps = new Map(summaries.map(({ cluster, stamp }) => [cluster, stamp]));
  const outdated = clusters.filter((cluster) => stamps.get(cluster.key) !== summaryStamp(cluster, thresholds));
  return { keys: outdated.map(({ key }) => key), total: clusters.length };
}

/** Makes the findings again, from the facts, of each cluster that other rules or thresholds judged. */
export async function refreshLake(lake: string, settings: Settings, tell: (line: string) => void): Promise<void> {
  await tidyLake(lake);
  const outdated = await withLake(lake, (published) => findOutdatedClusters(published, settings));
  for (const cluster of outdated.keys) {
    await withScratchFolder(async (scratch) => {
      const store = await EmbeddedStore.temporary(scratch);
      await fetchCluster(store, lake, cluster)
        .then(() => judgeAndPublish(new Evaluator(store, settings), store, cluster, lake, true))
        .finally(() => store.close());
    });
    tell(`${cluster}: judged again`);
  }
  tell(`${outdated.total - outdated.keys.length} of ${outdated.total} clusters were up to date.`);
}
