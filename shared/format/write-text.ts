// The words that the chart, the tables and the filters of writes have in common.
import type { Grouping } from '../api/routes';
import type { Rates } from '../api/write-responses';
import { formatList } from './values';

export const INFERRED_WRITES_CAVEAT =
  'A lower bound, from the changes seen in managedFields. An audit log would show every write.';

/** Names a value of a grouping. Those that stand for the lack of one would otherwise say nothing. */
export function formatGroupValue(by: Grouping, value: string): string {
  if (by === 'namespace' && value === '-') return '(cluster-wide)';
  if (by === 'code' && value === '0') return '(not logged)';
  return value || '(no name)';
}

export function explainNoWrites(
  { inapplicableFilters, hiddenHeartbeats }: Pick<Rates, 'inapplicableFilters' | 'hiddenHeartbeats'>,
  isFiltered: boolean,
): string {
  if (inapplicableFilters.length > 0)
    return `No audit log covers this time, and writes that are inferred from snapshots cannot be filtered by ${formatList(inapplicableFilters, Infinity, 'or')}.`;
  if (hiddenHeartbeats > 0) return `All ${isFiltered ? 'matching ' : ''}writes in this time are heartbeats.`;
  return isFiltered ? 'No write in this time matches the filters.' : 'No write was seen in this time.';
}
