import coerce from 'semver/functions/coerce.js';
import {
  findLastSeen,
  intervalDuration,
  latestInterval,
  type Evidence,
  type Operator,
  type VersionInterval,
} from '../../../shared/domain/model';
import { findContradiction } from '../../../shared/domain/outdated-quotes';
import { nameObject } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { HOUR, MINUTE, enclosingSpan } from '../../../shared/lib/time';
import { cite } from '../common/citations';
import { ocInspect } from '../common/oc-commands';
import { citeQuote, findCurrentQuote } from '../common/quoted-findings';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { DEFAULT_ROLLOUT_THRESHOLDS, maxRolloutTime, type RolloutThresholds } from './rollout-time';

/** The version that the operators should be at, and when the last of those that have it reached it. */
interface Target {
  version: string;
  lastReachedAt: number | undefined;
}

/** How long an operator has been due to reach the target, and since what. `since` is such as "the update began". */
interface Delay {
  duration: number;
  since: string;
  confidence: 'proven' | 'likely';
}

const ADVICE = 'See what holds it back';

const citeVersion = ({ name }: Operator, interval: VersionInterval): Evidence =>
  cite(interval, interval.from, `clusteroperator/${name} has version ${interval.version}`);

const currentVersion = (operator: Operator): string | null => operator.versions.at(-1)?.version ?? null;

/** The ClusterVersion's desired version or, without one, the version that more than half of the operators have. */
function findTarget({ operators, clusterVersion }: RuleContext): Target | null {
  const withVersion = operators.filter(currentVersion);
  const byVersion = groupBy(withVersion, currentVersion);
  const majority = [...byVersion].find(([, group]) => group.length > withVersion.length / 2)?.[0];
  const version = clusterVersion?.versions.at(-1)?.version ?? majority;
  if (!version) return null;
  // Where no source saw the version change, the operator had reached it when it last stopped Progressing.
  const reachedAt = (byVersion.get(version) ?? []).map((operator) =>
    operator.versions.length > 1 ? operator.versions.at(-1)?.from : latestInterval(operator, 'Progressing')?.from,
  );
  return { version, lastReachedAt: enclosingSpan(reachedAt)?.to };
}

function isBehind({ clusterVersion, update }: RuleContext, version: string, target: string): boolean {
  // An add-on may have a version scheme of its own, and is then not behind.
  const hasSameMajor = version.split('.')[0] === target.split('.')[0];
  const wasClusterVersion = clusterVersion?.history.some((entry) => entry.version === version);
  if (version === target || !(hasSameMajor || wasClusterVersion)) return false;
  // A running update may be a rollback, so there every other version is behind.
  if (update) return true;
  const [own, wanted] = [version, target].map((text) => coerce(text, { includePrerelease: true }));
  return Boolean(own && wanted && own.compare(wanted) < 0);
}

const timeSince = ({ now }: RuleContext, at: number | null | undefined): number | null =>
  at == null || now === null ? null : now - at;

function findDelayAfterUpdate(context: RuleContext, { version, lastReachedAt }: Target): Delay | null {
  const progressing = latestInterval(context.clusterVersion, 'Progressing');
  const idleFor = progressing?.status === 'False' ? intervalDuration(progressing) : null;
  const completedFor = timeSince(context, context.clusterVersion?.history[0]?.to) ?? idleFor;
  if (completedFor !== null)
    return { duration: completedFor, since: `the cluster completed ${version}`, confidence: 'proven' };
  const duration = timeSince(context, lastReachedAt);
  return duration === null ? null : { duration, since: `most operators reached ${version}`, confidence: 'likely' };
}

/** Whether the ClusterVersion's messages name the operator, as in "waiting on dns". */
export const isAwaited = ({ clusterVersion }: RuleContext, { name }: Operator): boolean =>
  ['Progressing', 'Failing'].some((type) =>
    latestInterval(clusterVersion, type)
      ?.message.split(/[^\w-]+/)
      .includes(name),
  );

function findDelayInUpdate(context: RuleContext, operator: Operator, target: Target, maxAge: number): Delay | null {
  const updateAge = context.update?.age ?? null;
  if (updateAge === null) return null;
  const theUpdate = `the update to ${target.version}`;
  const progressing = latestInterval(operator, 'Progressing');
  const busyFor =
    progressing?.status === 'True' && operator.hasFullStatus ? timeSince(context, progressing.from) : null;
  // An operator that was already Progressing before the update is busy with something else.
  if (busyFor !== null && busyFor <= updateAge)
    return { duration: busyFor, since: `it began its turn in ${theUpdate}`, confidence: 'proven' };
  const stalledFor = timeSince(context, target.lastReachedAt);
  if (stalledFor !== null && isAwaited(context, operator)) {
    const duration = Math.min(stalledFor, updateAge);
    return { duration, since: `${theUpdate}, which waits on it, last moved`, confidence: 'likely' };
  }
  // A table has no transition times, so only the age of the whole update can be judged.
  if (operator.hasFullStatus || updateAge <= maxAge) return null;
  return { duration: updateAge, since: `${theUpdate} began`, confidence: 'likely' };
}

function judgeDelay(
  clusterContext: RuleContext,
  operator: Operator,
  target: Target | null,
  thresholds: RolloutThresholds,
): DraftFinding | null {
  // A delay counts only up to the last time at which the operator was seen with its old version.
  const now = operator.versions.at(-1)?.to ?? findLastSeen(clusterContext.clusterVersion) ?? clusterContext.now;
  const context = { ...clusterContext, now };
  const current = operator.versions.at(-1);
  if (!target || !current?.version || !isBehind(context, current.version, target.version)) return null;
  const delay = context.update
    ? findDelayInUpdate(context, operator, target, thresholds.updateHours * HOUR)
    : findDelayAfterUpdate(context, target);
  if (!delay || delay.duration <= maxRolloutTime(operator, thresholds)) return null;
  return {
    object: operator.object,
    confidence: delay.confidence,
    from: context.now === null || current.to === null ? null : context.now - delay.duration,
    to: current.to,
    ongoing: true,
    title: `${nameObject(operator.object)} is still at ${current.version}`,
    summary: `${operator.name} is still at ${current.version}, ${formatDuration(delay.duration)} after ${delay.since}.`,
    facts: [
      { label: 'Version', value: `Still ${current.version}`, note: `not ${target.version}` },
      { label: 'Delay', value: formatDuration(delay.duration), note: `since ${delay.since}` },
    ],
    nextStep: { advice: ADVICE, command: ocInspect(operator) },
    evidence: [citeVersion(operator, current)],
  };
}

/** The cluster-version operator times each operator's turn itself, and says when one takes too long. */
function judgeQuotedDelay(context: RuleContext, operator: Operator, maxDuration: number): DraftFinding | null {
  const quote = findCurrentQuote(context, operator.name, 'overdue');
  const duration = (quote?.minutes ?? 0) * MINUTE;
  const hasUpdateEnded = !context.update && context.clusterVersion?.history[0]?.completed;
  if (!quote || duration < maxDuration || hasUpdateEnded || findContradiction(quote, context)) return null;
  const current = operator.versions.at(-1);
  const state = current?.version ? `is still at ${current.version}` : 'has not finished updating';
  const update = context.update ? `the update to ${context.update.target}` : 'the update';
  return {
    object: operator.object,
    confidence: current?.version && context.update ? 'proven' : 'likely',
    from: quote.from === null ? null : quote.from - duration,
    to: quote.to,
    ongoing: true,
    title: `${nameObject(operator.object)} ${state}`,
    summary: `${operator.name} ${state}, and the cluster-version operator says that ${update} has waited on it for over ${formatDuration(duration)}.`,
    facts: [
      { label: 'Version', value: current?.version ? `Still ${current.version}` : 'Not in the data' },
      { label: 'Delay', value: `Over ${formatDuration(duration)}`, note: 'says the cluster-version operator' },
    ],
    nextStep: { advice: ADVICE, command: ocInspect(operator) },
    evidence: [citeQuote(quote), ...(current?.version ? [citeVersion(operator, current)] : [])],
  };
}

export const versionLagging = defineRule({
  kind: 'version-lagging',
  explanation:
    'The operator is still at an old version although its turn has come. Operators that wait their turn in a moving update are fine.',
  signal: 'versions',
  thresholds: DEFAULT_ROLLOUT_THRESHOLDS,
  slowsUpdate: true,
  judge(context, thresholds) {
    const target = findTarget(context);
    return context.operators.flatMap((operator) => {
      const draft = judgeDelay(context, operator, target, thresholds);
      return draft ?? judgeQuotedDelay(context, operator, maxRolloutTime(operator, thresholds)) ?? [];
    });
  },
});
