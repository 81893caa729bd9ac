// Works out from the ClusterVersion's history when the install ended, and whether an update is running.
import type { UpdateHistoryEntry } from '../../shared/domain/facts';
import { findLastSeen, intervalDuration, latestInterval, type ClusterModel } from '../../shared/domain/model';
import type { ObjectNaming, RuleContext } from './rule';

/** An install that was never completed may hide weeks of trouble, so only its grace period is excused. */
function findInstallEnd(install: UpdateHistoryEntry | undefined, gracePeriod: number): number {
  if (install?.from == null) return 0;
  if (install.completed && install.to !== null) return install.to;
  return Math.min(install.to ?? Infinity, install.from + gracePeriod);
}

export function createRuleContext(model: ClusterModel, gracePeriod: number, naming: ObjectNaming): RuleContext {
  const now = model.range?.to ?? null;
  // The history lists the newest entry first, and its oldest entry is the install.
  const history = model.clusterVersion?.history ?? [];
  const context = { ...model, ...naming, now, installEnd: findInstallEnd(history.at(-1), gracePeriod), update: null };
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
