import { useWindowEvent } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useState, type PropsWithChildren } from 'react';
import { DropAnywhere } from './DropAnywhere';
import { ImportItem } from './ImportItem';
import { ImportList, listUnshownImports } from './import-list';
import { canCancel } from './import-status';
import classes from './import.module.css';
import { ImportListContext, useImportState } from './use-imports';

/** The corner of the window, which shows every import that nothing on the page shows. */
function ImportCorner() {
  const imports = listUnshownImports(useImportState());
  if (imports.length === 0) return null;
  return (
    <section aria-label="Imports" className={classes.corner}>
      {imports.map((item) => (
        <ImportItem key={item.id} item={item} />
      ))}
    </section>
  );
}

/** Holds the app's imports, so that they go on, and stay in sight, whichever page or dialog is open. */
export function ImportsProvider({ children }: PropsWithChildren) {
  const queryClient = useQueryClient();
  const [list] = useState(() => new ImportList(() => void queryClient.invalidateQueries()));
  // Closing the tab would cancel an import, so the browser is told to ask first.
  useWindowEvent('beforeunload', (event) => {
    if (list.getState().imports.some(({ status }) => canCancel(status))) event.preventDefault();
  });
  return (
    <ImportListContext value={list}>
      {children}
      <ImportCorner />
      <DropAnywhere />
    </ImportListContext>
  );
}
