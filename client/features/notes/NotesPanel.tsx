import { formatCount } from '../../../shared/format/values';
import { parseTime } from '../../../shared/lib/time';
import { useMayChangeData } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { Panel } from '../../ui/layout/Panel';
import classes from '../../ui/layout/item-list.module.css';
import { NoteForm } from './NoteForm';
import { NoteItem, type Note } from './NoteItem';
import { useMayAddNotes } from './note-draft';

/** The notes that users have pinned to moments, and the form for a new one. It renders nothing without either. */
export function NotesPanel() {
  const { cluster, overview, url } = useCluster();
  const canRemove = useMayChangeData({ needs: 'admin' });
  const draftTime = parseTime(url.params.at);
  const isWriting = useMayAddNotes() && draftTime !== null;
  const notes: Note[] = overview.pins
    .flatMap(({ id, at, text, author }) => (at === null ? [] : [{ id, at, text, author }]))
    .map((note, index) => ({ ...note, number: index + 1 }));
  if (notes.length === 0 && !isWriting) return null;
  return (
    <Panel title="Notes" hint={notes.length > 1 && `${formatCount(notes.length, 'note')}, last added first`}>
      {isWriting && <NoteForm key={cluster} at={draftTime} />}
      {notes.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll the list.
        <ul className={classes.scrollingList} tabIndex={0}>
          {notes.toReversed().map((note) => (
            <NoteItem key={note.id} note={note} canRemove={canRemove} />
          ))}
        </ul>
      )}
    </Panel>
  );
}
