import type { ImportResult } from '../../shared/api/import-responses';
import { Evaluator } from '../evaluate/evaluator';
import type { Settings } from '../evaluate/settings';
import type { EmbeddedStore } from '../store/embedded-store';
import { Store } from '../store/store';
import { importFiles, type ImportOptions } from './import-files';
import type { InputFile } from './input-files';
import { withScratchFolder } from './scratch-folder';

/** Imports the files as one cluster into an in-memory store, which lasts only until `use` has finished. */
export function withTemporaryImport<T>(
  clusterName: string,
  inputFiles: readonly InputFile[],
  settings: Settings,
  options: ImportOptions,
  use: (evaluator: Evaluator, store: EmbeddedStore, result: ImportResult) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    // The database loads while the first worker starts. For a small input, these two take most of the time.
    const opening = import('../store/embedded-store').then(({ EmbeddedStore }) => EmbeddedStore.temporary(scratch));
    try {
      const result = await importFiles(opening, clusterName, inputFiles, options);
      options.onProgress?.({ step: 'judging', done: 0, total: 0 });
      const store = await opening;
      // The evaluator gets a read-only store, since nothing would ever read what it cached.
      return await use(new Evaluator(new Store(store.db), settings), store, result);
    } finally {
      await (await opening).close();
    }
  });
}
