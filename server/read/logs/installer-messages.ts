// Reads the conditions that the installer prints.
import { asConditionStatus } from '../../../shared/lib/json-values';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { splitLogrusMessages } from './logrus-text';
import { buildStatusFact, type MessageOrigin, type MessageReader } from './message-facts';

/** Matches `Cluster operator dns Degraded is True with NoPods: `, which a message follows unless the line was wrapped. */
const INSTALLER_CONDITION =
  /Cluster operator ([a-z0-9-]{1,253}) ([A-Z]\w{0,80}) is (True|False|Unknown)(?: with ([\w:]{0,2000}):(?: |(?<!::)$|(?="))| with ([\w:]{0,2000})\s{0,400}$)/g;
/** Matches a line that was wrapped after the condition's type, and before its reason. */
const BROKEN_OFF =
  /Cluster operator [a-z0-9-]{1,253} (?:Available|Degraded|Progressing|Upgradeable) is(?: \w{1,7}){0,2}\s{0,400}$/;

/** The installer prints a status that it saw, as a table does, so its facts come `via` text whatever quotes them. */
function readInstallerConditions(text: string, origin: MessageOrigin, context: ReadContext): void {
  const matches = [...text.matchAll(INSTALLER_CONDITION)];
  if (matches.length === 0 && BROKEN_OFF.test(text))
    context.skip(origin.line, 'the line was wrapped or cut inside a condition. Attach .openshift_install.log instead');
  for (const [index, match] of matches.entries()) {
    const [prefix, operator = '', type = '', status, reason = '', cutReason] = match;
    if (cutReason !== undefined)
      context.warn(origin.line, 'the line was wrapped or cut inside the reason, so only the status was read');
    const fullMessage = text.slice(match.index + prefix.length, matches[index + 1]?.index).trim();
    const message = truncateWellFormed(fullMessage, LIMITS.conditionMessageLength);
    const conditions = [{ type, status: asConditionStatus(status) ?? 'Unknown', reason, message }];
    context.emit(origin.line, { ...buildStatusFact(operator, prefix + fullMessage, origin), via: 'text', conditions });
  }
}

function readInstallerRecords(text: string, origin: MessageOrigin, context: ReadContext): void {
  for (const message of splitLogrusMessages(text)) readInstallerConditions(message, origin, context);
}

export const INSTALLER_READER: MessageReader = { keywords: ['Cluster operator '], read: readInstallerRecords };
