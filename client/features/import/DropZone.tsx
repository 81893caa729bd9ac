// The box that files are dropped on, and that shows the progress of their import.
import { Button, FileButton, Progress, Stack, Text } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { upperFirst } from 'es-toolkit';
import { useState, type DragEvent } from 'react';
import type { ImportProgress } from '../../../shared/api/import-responses';
import { formatNumber } from '../../../shared/format/values';
import { selectDroppedFiles, selectFiles, type SelectedFile } from './selected-files';

const BYTES_PER_MB = 1e6;
const BOX_STYLE = { align: 'center', justify: 'center', gap: 8, mih: 180, p: 'md', bdrs: 8, ta: 'center' } as const;
const IDLE_COLOURS = { bd: '1.5px dashed var(--hatch)', bg: 'var(--page)' };
const DRAG_COLOURS = { bd: '1.5px dashed var(--link)', bg: 'color-mix(in srgb, var(--link) 8%, var(--page))' };

export function ProgressBox({ step, done, total, onCancel }: ImportProgress & { onCancel: () => void }) {
  const percent = total > 0 ? Math.min(100, Math.floor((100 * done) / total)) : null;
  const amount = percent === null ? '…' : ` ${percent}% of ${formatNumber(Math.ceil(total / BYTES_PER_MB))} MB`;
  return (
    <Stack {...BOX_STYLE} {...IDLE_COLOURS}>
      <strong>{upperFirst(step) + amount}</strong>
      <Progress value={percent ?? 100} animated={percent === null} w="80%" aria-label="Import progress" />
      {/* By the last step the data is stored, and it is too late to cancel. */}
      <Button onClick={onCancel} disabled={step === 'judging'}>
        Cancel
      </Button>
    </Stack>
  );
}

export function DropZone({ onSelect }: { onSelect: (files: SelectedFile[] | Promise<SelectedFile[]>) => void }) {
  const [colours, setColours] = useState(IDLE_COLOURS);
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    setColours(event.type === 'dragover' ? DRAG_COLOURS : IDLE_COLOURS);
    if (event.type === 'drop') onSelect(selectDroppedFiles(event.dataTransfer));
  };
  const onChoose = (files: File[]) => files.length > 0 && onSelect(selectFiles(files));
  return (
    <Stack data-drop-zone {...BOX_STYLE} {...colours} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <IconUpload size={28} stroke={1.5} aria-hidden />
      <strong>Drop files or folders here</strong>
      <Text c="dimmed">A must-gather, audit logs, CI artifacts or saved objects; packed or not</Text>
      <FileButton multiple onChange={onChoose} inputProps={{ 'aria-label': 'Files to import' }}>
        {(props) => <Button {...props}>Choose files</Button>}
      </FileButton>
    </Stack>
  );
}
