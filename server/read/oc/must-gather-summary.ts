// Reads the summary that `oc adm must-gather` prints, and asks people to include in their reports.
import type { Condition, UpdateHistoryEntry } from '../../../shared/domain/facts';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import type { ClaimedState, OperatorClaim } from '../../../shared/domain/operator-claims';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import { buildPastedStatus, listImpliedFailing } from '../kube/status-conditions';
import type { ReadContext, Recognized } from '../read-context';

const VERSION = String.raw`[^"\s]{1,100}`;
const DURATION_AND_MESSAGE = String.raw` for [\w <>]{1,30}:(?: (?<message>.*))?`;
const CLUSTER_VERSION_LINES = [
  String.raw`Stable at "(?<completed>${VERSION})"`,
  String.raw`Updating to "(?<target>${VERSION})" from "(?<completed>${VERSION})"${DURATION_AND_MESSAGE}`,
  String.raw`Installing "(?<target>${VERSION})"${DURATION_AND_MESSAGE}`,
].map((pattern) => new RegExp(String.raw`^\s*ClusterVersion: ${pattern}$`));

const OPERATOR_LINE = /^\s*(?<subject>clusteroperator\/(?<operator>[a-z\d-]{1,63}) is )(?<rest>.*)/;
/** An operator's line names only the first of these that holds. The condition's message follows. */
const WORDINGS: { words: string; separator: string; state: ClaimedState }[] = [
  { words: 'not available', separator: ' (', state: 'unavailable' },
  { words: 'degraded', separator: ' because', state: 'degraded' },
  { words: 'not upgradeable', separator: ' because', state: 'not-upgradeable' },
  { words: 'progressing', separator: ':', state: 'awaited' },
];
/** The message of Degraded follows that of Available, whatever its status is. */
const DEGRADED_MESSAGE = /\) because(?: .*)?$/;
const FORMAT = 'must-gather summary';

const limitMessage = (message: string): string => truncateWellFormed(message.trim(), LIMITS.conditionMessageLength);

function readClusterVersionLine(text: string, line: number, context: ReadContext): Recognized {
  const parts = CLUSTER_VERSION_LINES.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
  if (!parts) return false;
  const { target, completed } = parts;
  const history: UpdateHistoryEntry[] = [];
  if (target) history.push({ version: target, completed: false, from: null, to: null });
  if (completed) history.push({ version: completed, completed: true, from: null, to: null });
  const message = limitMessage(parts.message ?? '');
  const progressing: Condition = { type: 'Progressing', status: target ? 'True' : 'False', reason: '', message };
  const conditions = [progressing, ...listImpliedFailing(message)];
  const status = { conditions, versions: [{ name: 'operator', version: target ?? completed ?? '' }], history };
  // The summary is printed before the gathering and again after it.
  if (context.state.quotes.hasSummary)
    context.emit(line, { kind: 'quote', at: context.lastDate, order: line, claims: [], beginsSummary: true });
  context.emit(line, { ...buildPastedStatus(CLUSTER_VERSION_KEY, status, line, context), ...status });
  return context.acceptRecords(FORMAT);
}

/** The summary says the same of a condition that is Unknown or missing, so its lines are quotes and no statuses. */
function readOperatorLine(text: string, line: number, context: ReadContext): Recognized {
  const { subject = '', operator = '', rest = '' } = OPERATOR_LINE.exec(text)?.groups ?? {};
  const wording = WORDINGS.find(({ words, separator }) => rest.startsWith(words + separator));
  if (!wording) return false;
  const { words, separator, state } = wording;
  const details = rest.slice(words.length + separator.length);
  const message = limitMessage(state === 'unavailable' ? details.replace(DEGRADED_MESSAGE, '') : details);
  const claim: OperatorClaim = {
    operator,
    state,
    sentence: subject + words,
    reason: '',
    message,
    speaker: 'must-gather',
  };
  context.emit(line, { kind: 'quote', at: context.lastDate, order: line, claims: [claim] });
  context.state.quotes.hasSummary = true;
  return context.acceptRecords(FORMAT);
}

export const readMustGatherSummary = (text: string, line: number, context: ReadContext): Recognized =>
  readClusterVersionLine(text, line, context) || readOperatorLine(text, line, context);
