// Reads what a message says about operators and writes. Events, log lines and CI intervals word these alike.
import { escapeRegExp } from 'es-toolkit';
import { truncate } from '../../../shared/format/values';
import { LIMITS, formatMebibytes } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { CRC_READER } from './crc-messages';
import { CSV_EVENT_READERS } from './csv-events';
import { INSTALLER_READER } from './installer-messages';
import type { MessageOrigin } from './message-facts';
import { QUOTE_READER } from './quote-messages';
import { DIFF_READERS } from './status-diffs';
import { STATUS_READERS } from './status-messages';
import { WRITE_READERS } from './write-messages';

/** These read a status update or a logged event itself, and not what it quotes. */
const UPDATE_READERS = [...DIFF_READERS, ...STATUS_READERS, ...CSV_EVENT_READERS];
const ALL_READERS = [...UPDATE_READERS, INSTALLER_READER, QUOTE_READER, CRC_READER, ...WRITE_READERS];
/** A cheap first test: no reader finds anything in a message that does not match this. */
export const RELEVANT_MESSAGE = new RegExp(
  [...new Set(ALL_READERS.flatMap(({ keywords }) => keywords))].map(escapeRegExp).join('|'),
);
const STATUS_UPDATE_OR_LOGGED_EVENT = /clusteroperator\/|Event\(v1\./;

/** Emits what the message says about operators and writes, and returns whether it says anything about them. */
export function readMessage(fullMessage: string, origin: MessageOrigin, context: ReadContext): boolean {
  if (!RELEVANT_MESSAGE.test(fullMessage)) return false;
  const message = truncate(fullMessage, LIMITS.logMessageLength);
  if (message !== fullMessage)
    context.warn(origin.line, `only the first ${formatMebibytes(LIMITS.logMessageLength)} of this message was read`);
  const factsBefore = context.factCount;
  // A status update and a logged event only quote what happened elsewhere, which the other readers would count twice.
  const readers = STATUS_UPDATE_OR_LOGGED_EVENT.test(message) ? UPDATE_READERS : ALL_READERS;
  for (const reader of readers) reader.read(message, origin, context);
  return context.factCount > factsBefore;
}
