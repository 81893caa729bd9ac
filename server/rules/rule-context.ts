// Works out what most rules need: when the install ended, whether an update is running, and which objects still exist.
import type { UpdateHistoryEntry } from '../../shared/domain/facts';
import {
  findLastSeen,
  intervalDuration,
  latestInterval,
  type ClusterModel,
  type Subject,
} from '../../shared/domain/model';
import { objectKey, parseObjectKey } from '../../shared/domain/object-keys';
import { MAX_LISTING_SPREAD } from '../../shared/domain/simultaneity';
import { groupBy } from '../../shared/lib/lists';
import { enclosingSpan } from '../../shared/lib/time';
import type { ObjectNaming, RuleContext } from './rule';

/** An install that was never completed may hide weeks of trouble, so only its grace period is excused. */
function findInstallEnd(install: UpdateHistoryEntry | undefined, gracePeriod: number): number {
  if (install?.from == null) return 0;
  if (install.completed && install.to !== null) return install.to;
  return Math.min(install.to ?? Infinity, install.from + gracePeriod);
}

/** Data that shows one pod of a namespace, or one node, is taken to show them all. So one that it lacks is gone. */
export function createCurrentCheck({ subjects }: ClusterModel): RuleContext['isCurrent'] {
  const getPlace = ({ object }: Subject): string => {
    const { resource, namespace } = parseObjectKey(object);
    return objectKey(resource, namespace, '');
  };
  const byPlace = [...groupBy(subjects.values(), getPlace)];
  const lastSeenByPlace = new Map(byPlace.map(([place, group]) => [place, enclosingSpan(group.map(findLastSeen))?.to]));
  return (subject) => {
    const isInUndatedPaste = subject.conditions.some(({ intervals }) => intervals.at(-1)?.to === null);
    const unseenFor = (lastSeenByPlace.get(getPlace(subject)) ?? 0) - (findLastSeen(subject) ?? Infinity);
    return subject.deletedAt === undefined && (isInUndatedPaste || unseenFor <= MAX_LISTING_SPREAD);
  };
}

export function createRuleContext(model: ClusterModel, gracePeriod: number, naming: ObjectNaming): RuleContext {
  const now = model.range?.to ?? null;
  // The history lists the newest entry first, and its oldest entry is the install.
  const history = model.clusterVersion?.history ?? [];
  const installEnd = findInstallEnd(history.at(-1), gracePeriod);
  const byResource = groupBy(model.subjects.values(), ({ object }) => parseObjectKey(object).resource);
  const listSubjects = (resource: string): Subject[] => byResource.get(resource) ?? [];
  const context = {
    ...model,
    ...naming,
    now,
    installEnd,
    update: null,
    listSubjects,
    isCurrent: createCurrentCheck(model),
  };
  const [newest] = history;
  if (!newest || newest.completed || newest.to !== null) return context;

  const progressing = latestInterval(model.clusterVersion, 'Progressing');
  const progressingFor = progressing?.status === 'True' ? intervalDuration(progressing) : null;
  // Later data about other objects does not show that the update still runs.
  const seenAt = findLastSeen(model.clusterVersion) ?? now;
  const age = newest.from !== null && seenAt !== null ? Math.max(0, seenAt - newest.from) : progressingFor;
  const isInstalling = history.length === 1;
  if (isInstalling) return age !== null && age <= gracePeriod ? { ...context, installEnd: Infinity } : context;
  return { ...context, update: { target: newest.version, from: newest.from ?? progressing?.from ?? null, age } };
}
