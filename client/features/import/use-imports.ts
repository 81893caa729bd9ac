// Gives components the app's imports.
import { createContext, use, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import type { ImportResult } from '../../../shared/api/import-responses';
import { listPageResults, type Importer, type ImportList, type ImportListState } from './import-list';
import type { Selection } from './selected-files';
import type { Destination } from './send-import';

export const ImportListContext = createContext<ImportList | undefined>(undefined);

export function useImportList(): ImportList {
  const list = use(ImportListContext);
  if (!list) throw new Error('useImportList needs an ImportsProvider');
  return list;
}

export function useImportState(): ImportListState {
  const { subscribe, getState } = useImportList();
  return useSyncExternalStore(subscribe, getState);
}

/** The stored imports that the open cluster's page reports. */
export const usePageResults = () => listPageResults(useImportState());

type ImporterOptions = { showsImports: boolean; destination: Destination; onStored: (result: ImportResult) => void };

/** Makes a component an importer for as long as it is mounted. Returns its imports, and a function that starts one. */
export function useImporter(options: ImporterOptions) {
  const list = useImportList();
  const { imports, importers } = useImportState();
  const latestOptions = useRef(options);
  useEffect(() => void (latestOptions.current = options));
  const [importer] = useState<Importer>(() => ({
    showsImports: options.showsImports,
    getDestination: () => latestOptions.current.destination,
    onStored: (result) => latestOptions.current.onStored(result),
  }));
  useEffect(() => list.openImporter(importer), [list, importer]);
  return {
    imports: imports.filter((item) => item.importer === importer),
    /** Whether it is the one that gets what is dropped or pasted anywhere. */
    isInFront: importers.at(-1) === importer,
    start: (selection: Selection): void => list.start(selection, importer),
  };
}
