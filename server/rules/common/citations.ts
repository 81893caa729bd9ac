// Turns stored records into evidence: a line of text, with the time, file and line that it came from.
import { compact } from 'es-toolkit';
import type { NoteFact, SourceLocation, WithSource, Write } from '../../../shared/domain/facts';
import type { ConditionInterval, Evidence, Operator } from '../../../shared/domain/model';
import { subjectName } from '../../../shared/domain/object-keys';
import { truncate } from '../../../shared/format/words';
import type { Snapshot } from './latest-snapshots';

const MAX_MESSAGE_LENGTH = 2000;

export const cite = ({ path, line }: SourceLocation, at: number | null, text: string): Evidence => ({
  at,
  path,
  line,
  text,
});

export const citeSnapshot = (snapshot: Snapshot, text: string): Evidence =>
  cite(snapshot, snapshot.at ?? snapshot.latest, text);

export const citeNote = (note: WithSource<NoteFact>): Evidence => cite(note, note.at, note.message);

/** Formats the end of `Available=False (Reason): message`, leaving out the parts that are empty. */
export const formatReasonAndMessage = (reason: string, message: string): string =>
  `${reason && ` (${reason})`}${message && `: ${message}`}`;

export function citeCondition(operator: Operator, type: string, interval: ConditionInterval): Evidence {
  const cause = formatReasonAndMessage(interval.reason, truncate(interval.message, MAX_MESSAGE_LENGTH));
  const text = `${subjectName(operator.object)} ${type}=${interval.status}${cause}`;
  return { ...cite(interval, interval.from, text), auditId: interval.auditId };
}

export function citeWrite(write: Write): Evidence {
  const { verb, user, manager, subresource, code, sentVersion, resultVersion } = write;
  const parts = [
    `${verb} ${subjectName(write.object)}${subresource && `/${subresource}`} by ${user || manager}`,
    user && manager && `manager ${manager}`,
    code && `HTTP ${code}`,
    sentVersion && `sent resourceVersion ${sentVersion}`,
    resultVersion && `got ${resultVersion}`,
  ];
  return { ...cite(write, write.at, compact(parts).join(', ')), auditId: write.auditId || undefined };
}
