import { Button, type ButtonProps } from '@mantine/core';
import { toRfc3339 } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { NOTE_FIELD_ID, useMayAddNotes } from './note-draft';

/** Starts a note in the middle of the visible time, in the form that `NotesPanel` shows. A note that is being written moves there. */
export function AddNoteButton(props: ButtonProps) {
  const { url, axis } = useCluster();
  if (!useMayAddNotes() || !axis || isEmbedded) return null;
  const startNote = (): void => {
    url.replace({ at: toRfc3339(Math.round((axis.from + axis.to) / 2)) });
    document.getElementById(NOTE_FIELD_ID)?.focus();
  };
  return (
    <Button {...props} onClick={startNote}>
      Add note
    </Button>
  );
}
