import { useWindowEvent } from '@mantine/hooks';
import { IconBan, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useMayChangeData } from '../../lib/api-client';
import classes from './import.module.css';
import { selectDroppedFiles } from './selected-files';
import { useImportList } from './use-imports';

const hasFiles = (event: DragEvent): event is DragEvent & { dataTransfer: DataTransfer } =>
  Boolean(event.dataTransfer?.types.includes('Files'));

/** Takes the files that are dropped on the window, which the browser would open in place of the app. */
export function DropAnywhere() {
  const list = useImportList();
  const canImport = useMayChangeData({ needs: 'ingest' });
  const [isDragging, setIsDragging] = useState(false);
  const findImporter = () => list.getState().importers.at(-1);
  useWindowEvent('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setIsDragging(true);
  });
  useWindowEvent('dragleave', ({ relatedTarget }) => relatedTarget ?? setIsDragging(false));
  useWindowEvent('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setIsDragging(false);
    if (canImport) list.start(selectDroppedFiles(event.dataTransfer), findImporter());
  });
  if (!isDragging) return null;
  const cluster = findImporter()?.getDestination().cluster;
  const invitation = cluster ? `Drop to import into ${cluster}` : 'Drop to import as a new cluster';
  const Icon = canImport ? IconUpload : IconBan;
  return (
    <output className={classes.dropCover}>
      <Icon size={32} stroke={1.5} aria-hidden />
      {canImport ? invitation : 'You cannot import files here'}
    </output>
  );
}
