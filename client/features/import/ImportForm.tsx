import { Button, Group, Stack, TextInput, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { useLocation } from 'wouter';
import type { ImportProgress } from '../../../shared/api/import-responses';
import { clusterPath } from '../../lib/page-paths';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { TwoColumns } from '../../ui/layout/TwoColumns';
import { DropZone, ProgressBox } from './DropZone';
import { ImportSummary } from './ImportSummary';
import { useLastImport } from './last-import';
import { selectPaste, type SelectedFile } from './selected-files';
import { findUnusedName, sendImport } from './send-import';

const NO_PROGRESS: ImportProgress = { step: 'uploading', done: 0, total: 0 };
const NAME_FIELD = {
  'aria-label': 'Cluster name',
  placeholder: 'Cluster name (optional; an existing one is added to)',
};
const PASTE_FIELD = { 'aria-label': 'Paste', rows: 7, wrap: 'off', spellCheck: false };
const PASTE_PLACEHOLDER = `Or paste from a terminal or a bug report:

$ oc get co
NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
console   4.19.3    False       True          False      47m`;

type Props = { cluster?: string; onStored?: () => void; onDone?: () => void };

/**
 * Imports dropped files or pasted text. Without `cluster` it asks for a name, and without `onDone` it opens the result.
 * If the data went to other clusters than the one that was named, it stays and offers them.
 */
export function ImportForm({ cluster, onStored, onDone }: Props) {
  const { setLastImport } = useLastImport();
  const [, navigate] = useLocation();
  const queryClient = useQueryClient();
  const [name, setName] = useInputState('');
  const [paste, setPaste] = useInputState('');
  const [progress, setProgress] = useState(NO_PROGRESS);
  const abortController = useRef<AbortController>(null);
  const { mutate, isPending, error, data } = useMutation({
    async mutationFn(selection: SelectedFile[] | Promise<SelectedFile[]>) {
      abortController.current = new AbortController();
      const { signal } = abortController.current;
      setProgress(NO_PROGRESS);
      const files = await selection;
      if (files.length === 0) throw new Error('There were no files in what was dropped.');
      const targetCluster = cluster ?? (name.trim() || (await findUnusedName(files)));
      return sendImport(targetCluster, files, { signal, onProgress: setProgress });
    },
    onSuccess(result) {
      void queryClient.invalidateQueries();
      onStored?.();
      if (cluster || !result.notice) setLastImport({ cluster: cluster ?? result.cluster, result });
      if (result.notice) return;
      if (onDone) onDone();
      else navigate(clusterPath(result.cluster));
    },
  });
  const cancel = (): void => abortController.current?.abort();
  return (
    <Stack>
      <TwoColumns>
        {isPending ? <ProgressBox {...progress} onCancel={cancel} /> : <DropZone onSelect={mutate} />}
        <Stack miw={0}>
          <Textarea {...PASTE_FIELD} placeholder={PASTE_PLACEHOLDER} value={paste} onChange={setPaste} />
          <Group>
            {!cluster && <TextInput {...NAME_FIELD} size="xs" flex={1} value={name} onChange={setName} />}
            <Button variant="filled" disabled={!paste.trim() || isPending} onClick={() => mutate(selectPaste(paste))}>
              Read the paste
            </Button>
          </Group>
        </Stack>
      </TwoColumns>
      <ErrorBanner error={error} />
      {data?.notice && <ImportSummary result={data} onOpenCluster={onDone} />}
    </Stack>
  );
}
