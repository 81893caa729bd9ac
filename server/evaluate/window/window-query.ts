// What a request asks about: a window of time, and a revision of the cluster's data.
import type { DataChanges } from '../../../shared/api/overview-responses';
import { isLive, listCapturesAt } from '../../../shared/domain/capture';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import { UserError } from '../../../shared/lib/errors';
import { ALL_TIME, MINUTE, enclosingSpan, wallClock, type Span } from '../../../shared/lib/time';
import type { ClusterAnalysis } from '../cluster-analysis';

export interface WindowQuery {
  from?: number;
  to?: number;
  /** Without `from`: a window of this duration that ends at `to`, or at the data's last observation. */
  last?: number;
  /** The revision of the cluster to judge, as a link names it. By default it is the current one. */
  revision?: number;
  /** The caller has only a grant, and must not learn of known issues that are about other findings. */
  isGranted?: boolean;
}

/** A cluster's clock may be this far ahead of the server's. */
const MAX_CLOCK_SKEW = 5 * MINUTE;

/** A live cluster's data ends now at the latest, whatever the time in a record says. */
function findEndOfData({ cluster, model }: ClusterAnalysis): number {
  const [end, maxEnd] = [model.range?.to ?? 0, wallClock() + MAX_CLOCK_SKEW];
  if (!cluster.live || end <= maxEnd) return end;
  const begun = Object.values(model.coverage).flatMap((spans) => spans.filter(({ from }) => from <= maxEnd));
  return Math.min(enclosingSpan(begun.map(({ to }) => to))?.to ?? end, maxEnd);
}

export function resolveWindow(analysis: ClusterAnalysis, { from, to = ALL_TIME.to, last }: WindowQuery): Span {
  const start =
    from ?? (last === undefined ? ALL_TIME.from : Math.max(0, Math.min(to, findEndOfData(analysis)) - last));
  if (start > to) throw new UserError('"from" lies after "to".');
  return { from: start, to };
}

export function describeChanges({ captures = [], revision: current }: ClusterRecord, revision = current): DataChanges {
  const isNewer = (change: { revision: number }): boolean => change.revision > revision;
  const hasNewerData = listCapturesAt(captures).some(
    (capture) => isNewer(capture) || capture.givenTimes.some(isNewer) || (isLive(capture) && current > revision),
  );
  const removed = captures.filter((capture) => !isNewer(capture) && (capture.removedIn ?? 0) > revision);
  return { hasNewerData, removed: removed.map(({ name }) => name), isUnknownRevision: revision > current };
}
