// Helpers of the rules that read saved objects.
import type { Evidence } from '../../shared/domain/evidence';
import type { CsvPhase, SnapshotFact, WithSource } from '../../shared/domain/facts';
import type { Context } from './rule';

export type Snapshot = WithSource<SnapshotFact>;

export const latestSnapshots = ({ snapshots }: Context): Snapshot[] =>
  [...snapshots.values()].flatMap((looks) => looks.slice(-1));

/** When the object was last seen as it is. */
export const seenAt = (context: Context, { at, via, latest }: Snapshot): number | null =>
  at ?? (via === 'object' ? context.savedAt : via === 'audit' ? (context.now ?? latest) : null);

export const snapshotProof = ({ at, latest, path, line }: Snapshot, text: string): Evidence => ({
  at: at ?? latest,
  path,
  line,
  text,
});

export const phaseText = ({ phase, reason, message }: CsvPhase): string =>
  `phase ${phase}${reason && ` (${reason})`}${message && `: ${message}`}`;
