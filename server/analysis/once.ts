import type { ImportResult } from '../../shared/views';
import type { EmbeddedStore } from '../store/embedded';
import { importSources, type ImportOptions } from './import';
import { withScratch, type Source } from './sources';
import { Workspace, type Settings } from './workspace';

/** Reads the sources as one cluster into a store that lasts only as long as `use`. */
export function analyseOnce<T>(
  name: string,
  sources: readonly Source[],
  settings: Settings,
  options: ImportOptions,
  use: (workspace: Workspace, store: EmbeddedStore, result: ImportResult) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    // The database loads while the first worker starts; for a small paste that is most of the time.
    const opening = import('../store/embedded').then(({ EmbeddedStore }) => EmbeddedStore.temporary(scratch));
    try {
      const result = await importSources(opening, name, sources, options);
      options.onProgress?.({ step: 'judging', done: 0, total: 0 });
      const store = await opening;
      return await use(new Workspace(store, settings), store, result);
    } finally {
      await (await opening).close();
    }
  });
}
