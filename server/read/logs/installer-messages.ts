// Reads the conditions that the installer prints, and lists the readers of all that it says.
import { asConditionStatus } from '../../../shared/lib/json-values';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { splitLogrusMessages } from './logrus-text';
import { buildStatusFact, type MessageOrigin, type MessageReader } from './message-facts';
import { QUOTE_READER } from './quote-messages';

/** Matches `Cluster operator dns Degraded is True with NoPods: `, which a message follows. */
const INSTALLER_CONDITION =
  /Cluster operator ([a-z0-9-]{1,253}) ([A-Z]\w{0,80}) is (True|False|Unknown) with ([\w:]{0,2000}):(?: |$|(?="))/g;

/** The installer prints a status that it saw, as a table does, so its facts come `via` text whatever quotes them. */
function readInstallerConditions(text: string, origin: MessageOrigin, context: ReadContext): void {
  const matches = [...text.matchAll(INSTALLER_CONDITION)];
  for (const [index, match] of matches.entries()) {
    const [prefix, operator = '', type = '', status, reason = ''] = match;
    const fullMessage = text.slice(match.index + prefix.length, matches[index + 1]?.index).trim();
    const message = truncateWellFormed(fullMessage, LIMITS.conditionMessageLength);
    const conditions = [{ type, status: asConditionStatus(status) ?? 'Unknown', reason, message }];
    context.emit(origin.line, { ...buildStatusFact(operator, prefix + fullMessage, origin), via: 'text', conditions });
  }
}

function readInstallerRecords(text: string, origin: MessageOrigin, context: ReadContext): void {
  for (const message of splitLogrusMessages(text)) readInstallerConditions(message, origin, context);
}

export const INSTALLER_READERS: MessageReader[] = [
  { keywords: ['Cluster operator '], read: readInstallerRecords },
  QUOTE_READER,
];
