// Adds clusters to a lake, which is a shared folder of Parquet files. A cluster is always read and evaluated in an
// embedded store first, and then published with its findings.
import { findGivenTime } from '../../shared/domain/capture';
import { formatCount } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import { wallClock } from '../../shared/lib/time';
import { Evaluator } from '../evaluate/evaluator';
import { summaryStamp } from '../evaluate/result-cache';
import type { Settings } from '../evaluate/settings';
import { DuckDbLakeEngine } from '../lake/duckdb-engine';
import { fetchCluster, publishCluster, tidyLake } from '../lake/publish';
import { EmbeddedStore } from '../store/embedded-store';
import { listStoredIssues } from '../store/known-issue-rows';
import { Store } from '../store/store';
import type { ImportOptions } from './import-files';
import type { InputFile } from './input-files';
import { whileJudging } from './interrupts';
import { withScratchFolder } from './scratch-folder';
import { withTemporaryImport } from './temporary-import';

/** `replace` allows a cluster that the lake already has to be overwritten. */
type LakeTarget = { lake: string; settings: Settings; replace: boolean };

/** Returns false if the lake already has the cluster and was left unchanged. */
async function evaluateAndPublish(store: EmbeddedStore, clusterKey: string, target: LakeTarget): Promise<boolean> {
  // A new epoch tells a running server to discard what it has cached about an earlier copy.
  await store.updateCluster(clusterKey, (cluster) => ({ ...cluster, live: false, epoch: wallClock() }));
  await whileJudging(() => new Evaluator(store, target.settings).refreshSummary(clusterKey));
  return publishCluster(store, clusterKey, target.lake, target.replace);
}

function withLakeStore<T>(lake: string, use: (lakeStore: Store) => Promise<T>): Promise<T> {
  const lakeStore = new Store(new DuckDbLakeEngine(lake));
  return use(lakeStore).finally(() => lakeStore.close());
}

/** A repeated import finds the same cluster there, and succeeds. Other data or labels must not be dropped silently. */
async function checkSameInLake(
  store: EmbeddedStore,
  lake: string,
  name: string,
  { labels = {}, capturedAt }: ImportOptions,
): Promise<void> {
  const difference = await withLakeStore(lake, async (lakeStore) => {
    if ((await lakeStore.contentChecksum(name)) !== (await store.contentChecksum(name))) return 'data';
    const { labels: lakeLabels = {}, captures = [] } = (await lakeStore.findCluster(name)) ?? {};
    if (capturedAt !== undefined && !captures.some((capture) => findGivenTime(capture) === capturedAt)) return 'times';
    return Object.entries(labels).some(([key, value]) => lakeLabels[key] !== value) ? 'labels' : null;
  });
  const advice = 'Choose another name, or give --replace.';
  if (difference)
    throw new UserError(`The lake already has a cluster "${name}" with other ${difference}. ${advice}`, 409);
}

export function importToLake(target: LakeTarget, name: string, inputFiles: InputFile[], options: ImportOptions) {
  return withTemporaryImport(name, inputFiles, target.settings, options, async (_evaluator, store, result) => {
    for (const cluster of result.clusters) {
      if (await evaluateAndPublish(store, cluster.name, target)) continue;
      await checkSameInLake(store, target.lake, cluster.name, options);
      result.added = {
        writes: result.added.writes - cluster.added.writes,
        facts: result.added.facts - cluster.added.facts,
      };
      Object.assign(cluster, { added: { writes: 0, facts: 0 }, captures: [] });
    }
    return result;
  });
}

export async function copyToLake(
  store: EmbeddedStore,
  lake: string,
  settings: Settings,
  replace: boolean,
  printLine: (line: string) => void,
): Promise<void> {
  for (const { key, name } of await store.listClusters()) {
    const copied = await evaluateAndPublish(store, key, { lake, settings, replace });
    printLine(`${name}: ${copied ? 'copied' : 'left as it is in the lake; give --replace to copy it again'}`);
  }
  const { length } = await listStoredIssues(store);
  if (length > 0)
    printLine(
      `Not copied: ${formatCount(length, 'known issue')}, because a lake holds none. Save the store's known issues with "flapscope known-issues --output FILE", and serve the lake with --known-issues FILE.`,
    );
}

/** Evaluates again, from its facts, each cluster whose findings came from other rules or thresholds. */
export async function refreshLake(lake: string, settings: Settings, printLine: (line: string) => void): Promise<void> {
  await tidyLake(lake);
  const { clusters, summaries } = await withLakeStore(lake, async (lakeStore) => ({
    clusters: await lakeStore.listClusters(),
    summaries: await lakeStore.listCachedSummaries(),
  }));
  const stamps = new Map(summaries.map(({ cluster, stamp }) => [cluster, stamp]));
  const outdated = clusters.filter((cluster) => stamps.get(cluster.key) !== summaryStamp(cluster, settings.thresholds));
  for (const { key } of outdated) {
    await withScratchFolder(async (scratch) => {
      const store = await EmbeddedStore.temporary(scratch);
      await fetchCluster(store, lake, key)
        .then(() => evaluateAndPublish(store, key, { lake, settings, replace: true }))
        .finally(() => store.close());
    });
    printLine(`${key}: judged again`);
  }
  printLine(`${clusters.length - outdated.length} of ${clusters.length} clusters were up to date.`);
}
