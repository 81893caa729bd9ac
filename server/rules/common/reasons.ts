// Puts the reasons and messages of conditions into findings.
import { compact, uniq } from 'es-toolkit';
import type { ConditionInterval } from '../../../shared/domain/model';
import { truncate } from '../../../shared/format/words';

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

/** Formats ` (Reason): message`. The ClusterVersion's reasons are general, and its messages name the operators. */
export function quoteReasonAndMessage(interval: ConditionInterval): string {
  const message = interval.reason && firstLine(interval.message);
  return quoteReason(interval) + (message && `: ${truncate(message, MAX_QUOTED.message)}`);
}
