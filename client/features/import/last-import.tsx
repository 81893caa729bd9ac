// Carries the result of an import from the form that made it to the cluster's page, which says what was added.
import { createContext, use, useMemo, useState, type PropsWithChildren } from 'react';
import type { ImportResult } from '../../../shared/api/import-responses';

/** `cluster` is the name in the address of the page that shows the result. */
type LastImport = { cluster: string; result: ImportResult } | null;
type State = { lastImport: LastImport; setLastImport: (value: LastImport) => void };

const LastImportContext = createContext<State>({ lastImport: null, setLastImport: () => {} });

export const useLastImport = (): State => use(LastImportContext);

export function LastImportProvider({ children }: PropsWithChildren) {
  const [lastImport, setLastImport] = useState<LastImport>(null);
  const state = useMemo(() => ({ lastImport, setLastImport }), [lastImport]);
  return <LastImportContext value={state}>{children}</LastImportContext>;
}
