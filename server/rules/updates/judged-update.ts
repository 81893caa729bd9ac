// Chooses the update that the rules about updates judge, with the exceptions that openshift/origin makes for both.
import { maxBy } from 'es-toolkit';
import { groupBy } from '../../../shared/lib/lists';
import { spanContains, spansOverlap, type Span } from '../../../shared/lib/time';
import { listUpdates } from '../common/cluster-updates';
import type { Exemption, RuleContext } from '../rule';
import { isSingleNode } from './single-node';

/** One that has not completed reaches to the end of the data. */
export interface JudgedUpdate extends Span {
  completed: boolean;
  /** Null if the data does not name them. */
  versions: { previous: string; target: string } | null;
}

/** CI intervals have no history, so there the commonest change of an operator's version stands for the cluster's. */
function findVersions({ clusterVersion, operators }: RuleContext, update: Span): JudgedUpdate['versions'] {
  const [newest, earlier] = clusterVersion?.history ?? [];
  if (newest) return newest.version && earlier?.version ? { previous: earlier.version, target: newest.version } : null;
  const changes = operators
    .flatMap(({ observations }) => observations)
    .flatMap(({ at, previousVersion: previous, versions }) => {
      const target = versions?.[0]?.version;
      return previous && target && spanContains(update, at ?? 0) ? { previous, target } : [];
    });
  const byChange = groupBy(changes, ({ previous, target }) => `${previous} ${target}`);
  return maxBy([...byChange.values()], (same) => same.length)?.[0] ?? null;
}

/** Without a history an install looks like an update, except to the CI monitor, which starts after the install. */
const tellsUpdateFromInstall = ({ clusterVersion }: RuleContext): boolean =>
  clusterVersion !== null &&
  (clusterVersion.history.length > 0 || clusterVersion.observations.some(({ via }) => via === 'monitor'));

/** Null if the window has no update with a known start. */
export function findJudgedUpdate(context: RuleContext): JudgedUpdate | Exemption | null {
  const { range, coverage } = context;
  const [newest, earlier] = tellsUpdateFromInstall(context) ? listUpdates(context) : [];
  if (!range || newest?.from == null) return null;
  const span = { from: newest.from, to: newest.to ?? range.to };
  if (!spansOverlap(span, range)) return null;
  if (isSingleNode(context)) return { exemption: 'is of a single-node cluster' };
  if (earlier && !earlier.completed) return { exemption: 'has an update that replaced an unfinished one' };
  if (earlier && coverage.conditions.some(({ from }) => from < (earlier.to ?? 0)))
    return { exemption: 'has more than one update' };
  return { ...span, completed: newest.completed, versions: findVersions(context, span) };
}
