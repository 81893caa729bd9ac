// Helpers for the rules that read snapshots, which are observations of whole objects.
import type { CsvPhase, SnapshotFact, WithSource } from '../../../shared/domain/facts';
import type { RuleContext } from '../rule';
import { formatReasonAndMessage } from './citations';

export type Snapshot = WithSource<SnapshotFact>;

/** The newest snapshot of each object. */
export const latestSnapshots = ({ snapshots }: RuleContext): Snapshot[] =>
  [...snapshots.values()].flatMap((history) => history.slice(-1));

/** The last time at which the object is known to have been as the snapshot shows it. */
export function lastSeenAt({ savedAt, now }: RuleContext, snapshot: Snapshot): number | null {
  if (snapshot.at !== null) return snapshot.at;
  if (snapshot.via === 'object') return savedAt;
  // The audit log would have shown any later write, so a logged body holds until the data ends.
  return snapshot.via === 'audit' ? (now ?? snapshot.latest) : null;
}

export const formatCsvPhase = ({ phase, reason, message }: CsvPhase): string =>
  `phase ${phase}${formatReasonAndMessage(reason, message)}`;
