// Reads the cluster-version operator's sentences about operators from its log, the installer's, an event or prose.
import { CLAIM_KEYWORDS, findClaims } from '../../../shared/domain/operator-claims';
import type { ClusterStage } from '../../../shared/domain/quotes';
import { truncateWellFormed } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { splitLogrusMessages } from './logrus-text';
import type { MessageOrigin, MessageReader } from './message-facts';

/** What earlier lines of the input said. The bullets of one message may each have a line of their own. */
export interface QuoteState {
  stage?: ClusterStage;
  hasQuotes?: true;
  /** The summary of a must-gather has named an operator. */
  hasSummary?: true;
  /** The end of a line that broke off in a sentence. */
  unfinished?: { text: string; line: number };
}

const STAGES_BY_KEYWORD: [keyword: string, ClusterStage][] = [
  // The installer
  ['Still waiting for the cluster to initialize', 'installing'],
  ['Install complete!', 'installed'],
  // The cluster-version operator, as it begins to apply its manifests
  [' in state Initializing at attempt ', 'installing'],
  [' in state Updating at attempt ', 'updating'],
  [' in state Reconciling at attempt ', 'installed'],
];
const FAILED_TO_INITIALIZE = 'failed to initialize the cluster: ';
/** Other programs fail to initialize clusters too, so the installer is known by the ClusterVersion's message. */
const INSTALLER_GAVE_UP = new RegExp(
  `${FAILED_TO_INITIALIZE}(?:Cluster operator|Some cluster operators|Multiple errors|Working towards|Unable to apply|Could not update|timed out waiting for the condition)|These cluster operators were not stable: `,
);
const UNFINISHED_SENTENCE = /Cluster operators? [a-z\d, -]{1,200}$/;
const MAX_UNFINISHED_LENGTH = 220;
/** Some pastes have a blank line after each line. */
const MAX_LINES_TO_CONTINUATION = 2;
const MAX_FAILURE_LENGTH = 1000;

function readQuote(message: string, { at, yearless, line }: MessageOrigin, context: ReadContext): void {
  const state = context.state.quotes;
  const { unfinished } = state;
  const continues = unfinished && line - unfinished.line <= MAX_LINES_TO_CONTINUATION;
  // Go's formatting and JSON leave a line break as `\n`.
  const text = (continues ? `${unfinished.text} ${message.trimStart()}` : message).replaceAll('\\n', '\n');
  const claims = findClaims(text);
  const ending = claims.length === 0 && UNFINISHED_SENTENCE.exec(message.trimEnd().slice(-MAX_UNFINISHED_LENGTH));
  state.unfinished = ending ? { text: ending[0], line } : undefined;

  const gaveUp = INSTALLER_GAVE_UP.exec(text);
  const failure = gaveUp ? truncateWellFormed(text.slice(gaveUp.index).trim(), MAX_FAILURE_LENGTH) : undefined;
  const newStage = failure ? 'install-failed' : STAGES_BY_KEYWORD.find(([keyword]) => text.includes(keyword))?.[1];
  state.stage = newStage ?? state.stage;
  if (claims.length > 0 || failure) state.hasQuotes = true;
  else if (!newStage || !state.hasQuotes) return;
  context.emit(line, { kind: 'quote', at, yearless, order: line, stage: state.stage, claims, failure });
}

export const QUOTE_READER: MessageReader = {
  keywords: [...CLAIM_KEYWORDS, FAILED_TO_INITIALIZE, ...STAGES_BY_KEYWORD.map(([keyword]) => keyword)],
  read(text, origin, context) {
    for (const message of splitLogrusMessages(text)) readQuote(message, origin, context);
  },
};
