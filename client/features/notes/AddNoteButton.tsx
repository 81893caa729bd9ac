import { Button, type ButtonProps } from '@mantine/core';
import { IconNote } from '@tabler/icons-react';
import { toRfc3339 } from '../../../shared/lib/time';
import { useUrlState } from '../../lib/url-state';
import { NOTE_FIELD_ID, useMayAddNotes } from './note-draft';

/** Starts a note at that time, in the form that `NotesPanel` shows. A note that is being written moves there. */
export function AddNoteButton({ at, ...rest }: ButtonProps & { at: number }) {
  const url = useUrlState();
  if (!useMayAddNotes()) return null;
  const startNote = (): void => {
    url.replace({ at: toRfc3339(at) });
    document.getElementById(NOTE_FIELD_ID)?.focus();
  };
  return (
    <Button leftSection={<IconNote size={14} />} {...rest} onClick={startNote}>
      Add note
    </Button>
  );
}
