// Quotes the input in findings: records as evidence, with their time, file and line, and reasons in a summary.
import { compact, uniq } from 'es-toolkit';
import type { NoteFact, SourceLocation, WithSource, Write } from '../../../shared/domain/facts';
import type { ConditionInterval, Evidence, Subject } from '../../../shared/domain/model';
import { subjectName } from '../../../shared/domain/object-keys';
import { truncate } from '../../../shared/format/values';
import type { Snapshot } from './latest-snapshots';

const MAX_MESSAGE_LENGTH = 2000;

export function cite({ path, line }: SourceLocation, at: number | null, text: string): Evidence {
  return { at, path, line, text };
}

export const citeSnapshot = (snapshot: Snapshot, text: string): Evidence =>
  cite(snapshot, snapshot.at ?? snapshot.latest, text);

export const citeNote = (note: WithSource<NoteFact>): Evidence => cite(note, note.at, note.message);

/** Formats the end of `Available=False (Reason): message`, leaving out the parts that are empty. */
export const formatReasonAndMessage = (reason: string, message: string): string =>
  `${reason && ` (${reason})`}${message && `: ${message}`}`;

export function citeCondition(subject: Subject, type: string, interval: ConditionInterval): Evidence {
  const cause = formatReasonAndMessage(interval.reason, truncate(interval.message, MAX_MESSAGE_LENGTH));
  const text = `${subjectName(subject.object)} ${type}=${interval.status}${cause}`;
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

/** A summary is one sentence, so it quotes no more characters than these. */
const MAX_QUOTED = { reason: 110, message: 160 };
/** Only this much of a message is looked at, because the pattern for its ending is slow on long text. */
const MAX_SEARCHED_LENGTH = 500;

export const distinctReasons = (records: readonly { reason: string }[]): string[] =>
  uniq(compact(records.map(({ reason }) => reason)));

/** The first line, without its closing punctuation. */
const firstLine = (message: string): string =>
  (message.slice(0, MAX_SEARCHED_LENGTH).split('\n', 1)[0] ?? '').replace(/[\s.;]+$/, '');

/** Formats ` (Reason)`. Where there is no reason, the start of the message takes its place. */
export function quoteReason({ reason, message }: ConditionInterval): string {
  const cause = reason || firstLine(message);
  return cause ? ` (${truncate(cause, MAX_QUOTED.reason)})` : '';
}

/** Formats `: message`, or nothing if there is none. */
export function quoteMessage({ message }: { message: string }): string {
  const line = firstLine(message);
  return line && `: ${truncate(line, MAX_QUOTED.message)}`;
}

/** Formats ` (Reason): message`. The ClusterVersion's reasons are general, and its messages name the operators. */
export const quoteReasonAndMessage = (interval: ConditionInterval): string =>
  quoteReason(interval) + (interval.reason && quoteMessage(interval));
