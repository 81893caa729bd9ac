// Says how far the cluster's update is, and what it waits for.
import { pick, takeWhile, union } from 'es-toolkit';
import { MIN_OPERATORS_IN_FULL_LIST, latestInterval, type Subject } from '../../../shared/domain/model';
import { operatorKey } from '../../../shared/domain/object-keys';
import type { Finding, UpdateProgress } from '../../../shared/domain/report';
import { POOLS } from '../../../shared/domain/subject-kinds';
import { toRfc3339OrNull } from '../../../shared/lib/time';
import { isAwaited } from '../../rules/operators/version-lagging';
import { findRule } from '../../rules/registry';
import type { RuleContext } from '../../rules/rule';

const isTrue = (subject: Subject | null, type: string): boolean => latestInterval(subject, type)?.status === 'True';

const isBehind = ({ details: { progress } }: Subject): boolean =>
  progress !== undefined && progress.updated < progress.total;

/** A pool that began Updating after the update completed is busy with some other change. */
function followsUpdate(pool: Subject, completedAt: number): boolean {
  const updating = latestInterval(pool, 'Updating');
  if (updating?.status !== 'True') return false;
  return updating.startUnknown ? isBehind(pool) : updating.from !== null && updating.from <= completedAt;
}

/** Until the update has rendered a pool's new configuration, the pool counts all its nodes as updated. */
function isNotReached({ update }: RuleContext, pool: Subject): boolean {
  const updating = latestInterval(pool, 'Updating');
  const isAtRestSinceBefore = updating?.status === 'False' && (updating.from ?? Infinity) < (update?.from ?? 0);
  return isAtRestSinceBefore && !isBehind(pool) && pool.details.progress?.total !== 0;
}

/** `oc adm upgrade status` counts the operators without listing them. */
function countOperators(context: RuleContext, target: string): UpdateProgress['operators'] {
  const versioned = context.operators.filter(({ versions }) => versions.length > 0);
  const { updated = 0, total = 0 } = context.clusterVersion?.details.progress ?? {};
  if (total > versioned.length) return { updated, total };
  const atTarget = versioned.filter(({ versions }) => versions.at(-1)?.version === target);
  // That a few selected operators are all updated would read as if a running update were done.
  const isSelection = versioned.length < MIN_OPERATORS_IN_FULL_LIST;
  if (context.update && isSelection && atTarget.length === versioned.length) return { updated: 0, total: 0 };
  return { updated: atTarget.length, total: versioned.length };
}

/** Returns their keys. An operator that has yet to have its turn holds nothing up. */
function listAwaitedOperators(context: RuleContext, target: string): string[] {
  // The ClusterVersion may name operators that are not in the data.
  const named = context.quotes.filter(
    ({ conditionType }) => conditionType === 'Progressing' || conditionType === 'Failing',
  );
  const shown = context.operators.filter((operator) => {
    const isAtTarget = operator.versions.at(-1)?.version === target;
    return isAwaited(context, operator) || (!isAtTarget && isTrue(operator, 'Progressing'));
  });
  return union(
    shown.map(({ object }) => object),
    named.map(({ operator }) => operatorKey(operator)),
  );
}

function judgeState(
  { clusterVersion }: RuleContext,
  pools: readonly Subject[],
  findings: readonly Finding[],
): UpdateProgress['state'] {
  if (isTrue(clusterVersion, 'Failing') || pools.some((pool) => isTrue(pool, 'Degraded'))) return 'stalled';
  // The cluster-version operator sets Failing to Unknown when an operator takes too long.
  const isSaidToBeSlow = latestInterval(clusterVersion, 'Failing')?.status === 'Unknown';
  const isOverdue = findings.some(
    ({ kind, severity, ongoing }) => severity !== 'info' && ongoing && findRule(kind)?.slowsUpdate,
  );
  return isSaidToBeSlow || isOverdue ? 'slow' : 'progressing';
}

export function summariseUpdate(context: RuleContext, findings: readonly Finding[]): UpdateProgress | null {
  // The oldest entry of the history is the install.
  const [newest, ...earlier] = context.clusterVersion?.history ?? [];
  if (!newest || earlier.length === 0) return null;
  const pools = context.listSubjects(POOLS).filter((pool) => context.isCurrent(pool));
  const completedAt = newest.completed ? newest.to : null;
  const following = completedAt === null ? [] : pools.filter((pool) => followsUpdate(pool, completedAt));
  if (!context.update && following.length === 0) return null;
  const awaitedPools = pools.filter((pool) => isBehind(pool) && (isTrue(pool, 'Updating') || isTrue(pool, 'Paused')));
  const awaitedOperators = context.update ? listAwaitedOperators(context, newest.version) : [];
  const awaited = [...awaitedOperators, ...awaitedPools.map(({ object }) => object)];
  return {
    from: earlier[0]?.version || null,
    to: newest.version,
    state: judgeState(context, pools, findings),
    started: toRfc3339OrNull(context.update?.from ?? newest.from),
    completed: toRfc3339OrNull(completedAt),
    operators: countOperators(context, newest.version),
    pools: pools.flatMap((pool) => {
      const { progress } = pool.details;
      return progress
        ? {
            name: pool.name,
            ...pick(progress, ['updated', 'total', 'degraded']),
            paused: isTrue(pool, 'Paused'),
            notReached: isNotReached(context, pool),
          }
        : [];
    }),
    waitingFor: awaited.map((object) => context.subjectName(object)),
    neverCompleted: takeWhile(earlier, ({ completed }) => !completed).map(({ version }) => version),
  };
}
