import { Button, FileButton } from '@mantine/core';
import { useRef } from 'react';
import { selectFiles, type Selection } from './selected-files';

type Props = { disabled?: boolean; onSelect: (selection: Selection) => void };

export function ChooseFilesButton({ disabled, onSelect }: Props) {
  const resetRef = useRef<() => void>(null);
  const choose = (files: File[]): void => {
    if (files.length > 0) onSelect(selectFiles(files));
    // A browser reports only a change, so the same file could not be chosen again after a cancel.
    resetRef.current?.();
  };
  return (
    <FileButton multiple onChange={choose} resetRef={resetRef} inputProps={{ 'aria-label': 'Files to import' }}>
      {(props) => (
        <Button {...props} variant="filled" disabled={disabled}>
          Choose files
        </Button>
      )}
    </FileButton>
  );
}
