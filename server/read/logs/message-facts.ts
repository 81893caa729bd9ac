// What the readers of messages share: where a message was written, and the facts that are made from it.
import type { NoteFact, StatusFact } from '../../../shared/domain/facts';
import { operatorKey } from '../../../shared/domain/object-keys';
import { shortHash } from '../../../shared/lib/hash';
import { SECOND } from '../../../shared/lib/time';
import { truncateWellFormed } from '../io/read-limits';
import type { ReadContext } from '../read-context';

/** Where and when a message was written (see `StatusFact`). A merged event occurred `count` times since `first`. */
export interface MessageOrigin extends Pick<StatusFact, 'via' | 'at' | 'yearless' | 'precision' | 'order' | 'ago'> {
  line: number;
  namespace: string;
  count?: number;
  first?: number;
  /** How long a merged event went on, where a table gives that in place of `first`. */
  duration?: number;
}

export type EventText = Record<'object' | 'type' | 'reason' | 'message', string>;

type NoteText = Pick<NoteFact, 'object' | 'topic' | 'reason' | 'message'>;

export interface MessageReader {
  /** Every message that it reads contains one of these texts, which spares most log lines all further work. */
  keywords: string[];
  read(message: string, origin: MessageOrigin, context: ReadContext): void;
}

const MAX_NOTE_LENGTH = 1000;
const MAX_COUNTED_NOTES = 10_000;

export function buildStatusFact(operator: string, message: string, origin: MessageOrigin): StatusFact {
  const { via, at, yearless, precision, order, ago } = origin;
  const object = operatorKey(operator);
  // Where there is no time, only a hash of the message keeps two observations from being stored as one.
  const batch = at === null ? shortHash(message, 8) : undefined;
  return { kind: 'status', object, via, at, yearless, precision, order, ago, batch, conditions: [] };
}

export function emitNote(note: NoteText, origin: MessageOrigin, context: ReadContext): void {
  const { via, at, yearless, precision, line, first, count = 1 } = origin;
  const message = truncateWellFormed(note.message, MAX_NOTE_LENGTH);
  const hasOnlyWholeSeconds = precision >= SECOND;
  let occurrence = 0;
  // Equal log lines within one second are numbered. Unlike line numbers, this is the same in two excerpts of one log.
  if (via !== 'event' && hasOnlyWholeSeconds) {
    const { noteCounts } = context.state;
    if (noteCounts.size > MAX_COUNTED_NOTES) noteCounts.clear();
    const key = `${at} ${note.object} ${shortHash(message, 8)}`;
    occurrence = (noteCounts.get(key) ?? 0) + 1;
    noteCounts.set(key, occurrence);
  }
  // Only conflicts are judged by how close together they are.
  const { ago, duration } = note.topic === 'conflict' ? origin : {};
  context.emit(line, { kind: 'note', ...note, message, at, yearless, order: occurrence, first, count, ago, duration });
}

/** klog prints no year, so the first full date of a log is stored for the lines around it, if any gave a fact. */
export function offerYear(at: number, line: number, context: ReadContext): void {
  if (context.state.hasDatedLogLine) return;
  context.state.hasDatedLogLine = true;
  context.onEnd.push(() => context.factCount > 0 && context.emit(line, { kind: 'clock', basis: 'nearby', at }));
}
