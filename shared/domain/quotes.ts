// A quote is what the cluster-version operator or a tool said about an operator. It is second-hand and may be old, so
// it counts only where the data lacks the operator's own word, or has only an older one.
import type { ConditionStatus, Dated, SourceLocation } from './facts';
import type { ClaimedState, OperatorClaim } from './operator-claims';

/** What the cluster was doing, as far as the earlier lines of a log say. */
export type ClusterStage = 'installing' | 'install-failed' | 'updating' | 'installed';

/** A message of a log, an event or a paste. One without claims shows that the log went on without repeating them. */
export interface QuoteFact extends Dated {
  kind: 'quote';
  /** The line number, which orders messages that have no time. */
  order: number;
  stage?: ClusterStage;
  claims: OperatorClaim[];
  /** The words with which the installer gave up, if this message has them. */
  failure?: string;
  /** Another summary of a must-gather begins here, which lists again each fault that has lasted. */
  beginsSummary?: true;
}

/** A claim that one source kept making `from` one time `to` another. The location is that of its last message. */
export interface Quote extends OperatorClaim, SourceLocation {
  from: number | null;
  to: number | null;
  stage?: ClusterStage;
  /** The type of the ClusterVersion's condition whose message makes the claim, unless a log or a paste does. */
  conditionType?: string;
  /** The source went on without making the claim again. */
  isOver: boolean;
}

const SPEAKERS = { 'must-gather': 'The summary of the must-gather', crc: 'The log of crc' };

/** Begins a sentence. */
export const describeSpeaker = ({ speaker }: Pick<Quote, 'speaker'>): string =>
  speaker ? SPEAKERS[speaker] : 'The cluster-version operator';

/** The installer gave up, and nothing shows that the install completed afterwards. */
export interface InstallFailure extends SourceLocation {
  at: number | null;
  message: string;
  /** The names of the operators that it was waiting for. */
  operators: string[];
}

interface ClaimedCondition {
  type: string;
  status: ConditionStatus;
  /** The status that disproves the claim. Unknown does not, since the cluster-version operator takes it for a fault. */
  healthyStatus: ConditionStatus;
  /** Completes "dns is …". */
  words: string;
}

export const CLAIMED_CONDITIONS: Partial<Record<ClaimedState, ClaimedCondition>> = {
  unavailable: { type: 'Available', status: 'False', healthyStatus: 'True', words: 'not available' },
  degraded: { type: 'Degraded', status: 'True', healthyStatus: 'False', words: 'degraded' },
  'not-upgradeable': { type: 'Upgradeable', status: 'False', healthyStatus: 'True', words: 'not upgradeable' },
};
