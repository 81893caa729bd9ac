import type { ImportResult } from '../../shared/api/responses';
import { Evaluator } from '../evaluate/evaluator';
import type { Settings } from '../evaluate/settings';
import type { EmbeddedStore } from '../store/embedded-store';
import { importFiles, type ImportOptions } from './import-files';
import type { InputFile } from './input-files';
import { withScratchFolder } from './scratch-folder';

/** Reads the sources as one cluster into a store that lasts only as long as `use`. */
export function withTemporaryImport<T>(
  name: string,
  sources: readonly InputFile[],
  settings: Settings,
  options: ImportOptions,
  use: (workspace: Evaluator, store: EmbeddedStore, result: ImportResult) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    // The database loads while the first worker starts; for a small paste that is most of the time.
    const opening = import('../store/embedded-store').then(({ EmbeddedStore }) => EmbeddedStore.temporary(scratch));
    try {
      const result = await importFiles(opening, name, sources, options);
      options.onProgress?.({ step: 'judging', done: 0, total: 0 });
      const store = await opening;
      return await use(new Evaluator(store, settings), store, result);
    } finally {
      await (await opening).close();
    }
  });
}
