// The rows of the tables of conditions, and how long each status is known to have held.
import type { SubjectTimeline, TimelineInterval } from '../../../shared/api/overview-responses';
import { intervalDuration } from '../../../shared/domain/model';
import { formatDuration } from '../../../shared/format/values';
import { SECOND } from '../../../shared/lib/time';

/** `isGone` says that the object no longer exists, so that none of its statuses still holds. */
export type ConditionHistory = Pick<SubjectTimeline, 'object' | 'conditions'> & { isGone: boolean };

export interface ConditionRow extends TimelineInterval {
  object: string;
  type: string;
  previous?: TimelineInterval;
  next?: TimelineInterval;
  /** It is the latest status of an object that still exists. */
  isOngoing: boolean;
}

export const listConditionRows = ({ object, conditions, isGone }: ConditionHistory): ConditionRow[] =>
  conditions.flatMap(({ type, runs }) =>
    runs.map((interval, index) => {
      const [previous, next] = [runs[index - 1], runs[index + 1]];
      return { ...interval, object, type, previous, next, isOngoing: !next && !isGone };
    }),
  );

/** Whether the next status began at the very time until which this one is known. */
export const hasKnownEnd = ({ to, next }: ConditionRow): boolean => to !== null && next?.from === to;

/** Formats how long the status held, as in `at least 20 min`. Undefined if the times are too coarse to tell. */
export function formatLength(row: ConditionRow): string | undefined {
  const duration = intervalDuration(row);
  const precision = Math.max(row.precision, hasKnownEnd(row) ? (row.next?.precision ?? 0) : 0);
  if (duration === null) return undefined;
  // An age in a paste was measured by the cluster, whatever is known of the paste's own time.
  if (row.from === null) return `at least ${formatDuration(duration)}`;
  const isWhole = hasKnownEnd(row) && !row.startUnknown;
  if (duration < precision) return isWhole && precision <= SECOND ? `under ${formatDuration(precision)}` : undefined;
  const length = formatDuration(precision >= SECOND ? duration - (duration % SECOND) : duration);
  if (!isWhole) return `at least ${length}`;
  return precision > SECOND ? `about ${length}` : length;
}
