// What the button that starts a note and the form for it have in common. The draft's time is the URL's `at`.
import { useMayChangeData } from '../../lib/api-client';

export const NOTE_FIELD_ID = 'note-text';

/** Whoever may read a cluster may add a note to it. */
export const useMayAddNotes = (): boolean => useMayChangeData({ needs: 'read' });
