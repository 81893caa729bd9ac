// Importing on the home page.
import { Button, Group, Modal } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import type { ImportResult } from '../../../shared/api/import-responses';
import { clusterPath } from '../../lib/page-paths';
import { ChooseFilesButton } from './ChooseFilesButton';
import { IMPORT_DIALOG, ImportForm } from './ImportForm';
import classes from './import.module.css';
import { useImporter } from './use-imports';
import { usePasteAnywhere } from './use-paste-anywhere';

/** The whole form, with its paste box and its field for a name, is one click or one paste away. */
function OneLineForm({ onStored }: { onStored: (result: ImportResult) => void }) {
  const [initialPaste, setInitialPaste] = useState<string>();
  const { isInFront, start } = useImporter({ showsImports: false, destination: {}, onStored });
  usePasteAnywhere({ isEnabled: isInFront, onFiles: start, onText: setInitialPaste });
  const closeDialog = (): void => setInitialPaste(undefined);
  return (
    <div className={classes.bar}>
      <IconUpload size={20} stroke={1.5} aria-hidden />
      <div className={classes.invitation}>
        <strong>Drop or paste anywhere</strong>
        <div className={classes.hint}>A must-gather, an audit log or terminal output</div>
      </div>
      <Group wrap="nowrap">
        <Button onClick={() => setInitialPaste('')}>Paste</Button>
        <ChooseFilesButton onSelect={start} />
      </Group>
      <Modal {...IMPORT_DIALOG} opened={initialPaste !== undefined} onClose={closeDialog} title="Import data">
        <ImportForm initialPaste={initialPaste} onStored={onStored} />
      </Modal>
    </div>
  );
}

/** Opens the cluster that an import went to, unless it went to several or to another than the one that was named. */
export function ImportBar({ isCompact }: { isCompact: boolean }) {
  const [, navigate] = useLocation();
  const openCluster = ({ cluster, notice }: ImportResult): void => {
    if (!notice) navigate(clusterPath(cluster));
  };
  return isCompact ? <OneLineForm onStored={openCluster} /> : <ImportForm onStored={openCluster} />;
}
