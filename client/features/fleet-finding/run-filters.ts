// The day, the label and the reason that narrow the list of affected runs. Each is a parameter of the URL.
import type { AffectedRun } from '../../../shared/api/fleet-finding-responses';
import type { PageParams } from '../../lib/url-state';

export const RUN_FILTER_PARAMS = ['day', 'label', 'reason'] as const;
/** An empty parameter cannot be told from none, so this stands for the runs that give no reason. */
export const NO_REASON = 'No reason given';

/** As in a Kubernetes selector, `!key` stands for the runs that lack the label. */
export const toLabelFilter = (key: string, value: string | null): string =>
  value === null ? `!${key}` : `${key}=${value}`;

const hasLabel = ({ labels }: AffectedRun, filter: string): boolean =>
  filter.startsWith('!')
    ? !Object.hasOwn(labels, filter.slice(1))
    : Object.entries(labels).some(([key, value]) => toLabelFilter(key, value) === filter);

const hasReason = ({ reasons }: AffectedRun, reason: string): boolean =>
  reasons.length === 0 ? reason === NO_REASON : reasons.includes(reason);

export const filterRuns = (runs: readonly AffectedRun[], { day, label, reason }: PageParams): AffectedRun[] =>
  runs.filter(
    (run) =>
      (!day || run.at?.startsWith(day)) && (!label || hasLabel(run, label)) && (!reason || hasReason(run, reason)),
  );
