// The notes that users have added to a window, in the form that a report gives them.
import type { Pin } from '../../../shared/api/overview-responses';
import type { Report } from '../../../shared/domain/report';
import { spanContains, toRfc3339, type Span } from '../../../shared/lib/time';

export function listNotes(pins: readonly Pin[], window: Span): Report['notes'] {
  const notes = pins
    .flatMap(({ at, text, author }) => (at !== null && spanContains(window, at) ? [{ at, text, author }] : []))
    .toSorted((a, b) => a.at - b.at)
    .map((note) => ({ ...note, at: toRfc3339(note.at) }));
  return notes.length > 0 ? notes : undefined;
}
