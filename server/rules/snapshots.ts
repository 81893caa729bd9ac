// Helpers of the rules that read saved objects.
import type { Phase, SnapshotFact, Sourced } from '../../shared/facts';
import type { Proof } from '../../shared/model';
import type { Context } from './rule';

export type Snapshot = Sourced<SnapshotFact>;

export const latestSnapshots = ({ snapshots }: Context): Snapshot[] =>
  [...snapshots.values()].flatMap((looks) => looks.slice(-1));

/** When the object was last seen as it is. */
export const seenAt = (context: Context, { at, via, latest }: Snapshot): number | null =>
  at ?? (via === 'object' ? context.savedAt : via === 'audit' ? (context.now ?? latest) : null);

export const snapshotProof = ({ at, latest, path, line }: Snapshot, text: string): Proof => ({
  at: at ?? latest,
  path,
  line,
  text,
});

export const phaseText = ({ phase, reason, message }: Phase): string =>
  `phase ${phase}${reason && ` (${reason})`}${message && `: ${message}`}`;
