// A cluster is always read and judged in an embedded store, and then published to the lake with its findings.
import { UserError } from '../../shared/errors';
import { wallClock } from '../../shared/time';
import type { ImportResult } from '../../shared/views';
import { EmbeddedStore } from '../store/embedded';
import { LakeDb, fetchCluster, publish, tidy } from '../store/lake';
import { Store } from '../store/store';
import { fingerprintOf } from './analyse';
import type { ImportOptions } from './import';
import { analyseOnce } from './once';
import { withScratch, type Source } from './sources';
import { Workspace, type Settings } from './workspace';

async function judgeAndPublish(
  workspace: Workspace,
  store: EmbeddedStore,
  key: string,
  lake: string,
  replace: boolean,
): Promise<boolean> {
  // The new epoch tells a running server that what it keeps of an earlier copy is void.
  await store.update(key, (cluster) => ({ ...cluster, live: false, epoch: wallClock() }));
  await workspace.refresh(key);
  return publish(store, key, lake, replace);
}

function withLake<T>(lake: string, work: (published: Store) => Promise<T>): Promise<T> {
  const published = new Store(new LakeDb(lake));
  return work(published).finally(() => published.close());
}

export function importToLake(
  lake: string,
  name: string,
  sources: readonly Source[],
  settings: Settings,
  options: ImportOptions,
  replace: boolean,
): Promise<ImportResult> {
  return analyseOnce(name, sources, settings, options, async (workspace, store, result) => {
    if (await judgeAndPublish(workspace, store, name, lake, replace)) return result;
    // A retry finds its own earlier work. Other data or labels under that name must not be dropped in silence.
    const other = await withLake(lake, async (published) => {
      if ((await published.contents(name)) !== (await store.contents(name))) return 'data';
      const labels = (await published.cluster(name))?.labels ?? {};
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
  const workspace = new Workspace(store, settings);
  for (const { key, name } of await store.clusters()) {
    tell(
      `${name}: ${(await judgeAndPublish(workspace, store, key, lake, replace)) ? 'copied' : 'left as it is in the lake; give --replace to copy it again'}`,
    );
  }
}

/** Makes the findings again, from the facts, of each cluster that other rules or thresholds judged. */
export async function refreshLake(lake: string, settings: Settings, tell: (line: string) => void): Promise<void> {
  await tidy(lake);
  const summaries = await withLake(lake, (published) => published.summaries());
  const outdated = summaries.filter(({ stamp }) => !stamp.startsWith(`${fingerprintOf(settings.thresholds)} `));
  for (const { cluster } of outdated) {
    await withScratch(async (scratch) => {
      const store = await EmbeddedStore.temporary(scratch);
      await fetchCluster(store, lake, cluster)
        .then(() => judgeAndPublish(new Workspace(store, settings), store, cluster, lake, true))
        .finally(() => store.close());
    });
    tell(`${cluster}: judged again`);
  }
  tell(`${summaries.length - outdated.length} of ${summaries.length} clusters were up to date.`);
}
