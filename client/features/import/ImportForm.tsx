import { Button, Group, Stack, TextInput, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { IconUpload } from '@tabler/icons-react';
import { attempt } from 'es-toolkit';
import { useRef } from 'react';
import type { ImportResult } from '../../../shared/api/import-responses';
import { checkClusterName } from '../../../shared/domain/cluster';
import { findProwUrls, isUrl } from '../../../shared/domain/prow-url';
import { TwoColumns } from '../../ui/layout/TwoColumns';
import { ChooseFilesButton } from './ChooseFilesButton';
import { ImportItem } from './ImportItem';
import { ProwUrlNotice } from './ProwUrlNotice';
import { isRunning } from './import-status';
import classes from './import.module.css';
import { selectPaste } from './selected-files';
import { useImporter } from './use-imports';
import { usePasteAnywhere } from './use-paste-anywhere';

/** A click beside the dialog must not discard what was pasted. */
export const IMPORT_DIALOG = { size: '1000px', closeOnClickOutside: false };

const NAME_FIELD = {
  'aria-label': 'Cluster name',
  placeholder: 'Cluster name (optional)',
  size: 'xs',
  flex: 1,
  errorProps: { fz: 'xs' },
};
const PASTE_FIELD = { 'aria-label': 'Paste', rows: 8, wrap: 'off', spellCheck: false };
const PASTE_PLACEHOLDER = `Or paste from a terminal or a bug report:

$ oc get co
NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
console   4.19.3    False       True          False      47m`;

type Props = {
  /** The cluster to add to. Without it, the form asks for a name. */
  cluster?: string;
  /** In a dialog, the focus starts in the paste box if this is given. */
  initialPaste?: string;
  onStored: (result: ImportResult) => void;
  onOpenCluster?: () => void;
};

/** A bug report may have such URLs beside its data, and is then read like any other text. */
function listOnlyProwUrls(paste: string): string[] {
  const text = paste.trim();
  return isUrl(text) && text.split(/\s+/).every(isUrl) ? findProwUrls(text) : [];
}

/** Imports files or pasted text, and shows its imports for as long as it is open. */
export function ImportForm({ cluster, initialPaste, onStored, onOpenCluster }: Props) {
  const [typedName, setTypedName] = useInputState('');
  const [paste, setPaste] = useInputState(initialPaste ?? '');
  const pasteBox = useRef<HTMLTextAreaElement>(null);
  const name = typedName.trim();
  const [nameError] = attempt<unknown, Error>(() => name && checkClusterName(name));
  const destination = cluster ? { cluster, mustExist: true } : { cluster: name };
  const { imports, isInFront, start } = useImporter({ showsImports: true, destination, onStored });
  // Pasted text is shown before it is sent, because a clipboard may hold anything.
  const showPaste = (text: string): void => {
    setPaste(paste ? `${paste}\n${text}` : text);
    pasteBox.current?.focus();
  };
  usePasteAnywhere({ isEnabled: isInFront, onFiles: start, onText: showPaste });
  const prowUrls = listOnlyProwUrls(paste);
  const canReadPaste =
    paste.trim() && prowUrls.length === 0 && !nameError && !imports.some(({ status }) => isRunning(status));
  return (
    <Stack>
      <TwoColumns>
        <div className={classes.dropZone}>
          <IconUpload size={28} stroke={1.5} aria-hidden />
          <strong>Drop files or folders anywhere</strong>
          <span className="dimmed">A must-gather, audit logs, CI artifacts or saved objects, packed or not</span>
          <ChooseFilesButton disabled={Boolean(nameError)} onSelect={start} />
        </div>
        <Stack miw={0} gap={8}>
          <Textarea
            {...PASTE_FIELD}
            ref={pasteBox}
            data-autofocus={initialPaste === undefined ? undefined : true}
            placeholder={PASTE_PLACEHOLDER}
            value={paste}
            onChange={setPaste}
          />
          <Group align="start" justify="end">
            {!cluster && (
              <TextInput
                {...NAME_FIELD}
                description={name && !nameError && 'If a cluster has this name, the data is added to it.'}
                descriptionProps={{ fz: 'xs' }}
                inputWrapperOrder={['input', 'description', 'error']}
                error={nameError?.message}
                value={typedName}
                onChange={setTypedName}
              />
            )}
            <Button variant="filled" disabled={!canReadPaste} onClick={() => start(selectPaste(paste))}>
              Read the paste
            </Button>
          </Group>
        </Stack>
      </TwoColumns>
      {prowUrls.length > 0 && <ProwUrlNotice urls={prowUrls} cluster={cluster ?? (nameError ? '' : name)} />}
      {imports.map((item) => (
        <ImportItem key={item.id} item={item} onOpenCluster={onOpenCluster} />
      ))}
    </Stack>
  );
}
