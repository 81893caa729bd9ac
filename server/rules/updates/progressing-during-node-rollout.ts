import { maxBy, sumBy } from 'es-toolkit';
import {
  conditionIntervals,
  intervalDuration,
  type ConditionInterval,
  type Evidence,
  type Operator,
} from '../../../shared/domain/model';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { enclosingSpan, spanContains, type Span } from '../../../shared/lib/time';
import { citeCondition, distinctReasons, quoteReason } from '../common/citations';
import { labelDuration } from '../common/labelled-facts';
import { ocInspect } from '../common/oc-commands';
import { defineRule, type DraftFinding, type Exemption, type RuleContext } from '../rule';
import { findJudgedUpdate, type JudgedUpdate } from './judged-update';
import { showsEveryChange } from './progressing-records';

/** It is the last operator of an update, and drains and reboots each node. */
const MACHINE_CONFIG = 'machine-config';

/** The part of an update from when machine-config first went Progressing until it last was. */
interface NodeRollout extends Span {
  versions: JudgedUpdate['versions'];
  /** The data has both its start and its end. */
  isWhole: boolean;
  evidence: Evidence;
}

const listProgressingBegunIn = (operator: Operator, span: Span): ConditionInterval[] =>
  conditionIntervals(operator, 'Progressing').filter(
    ({ status, from }) => status === 'True' && from !== null && spanContains(span, from),
  );

function findNodeRollout(context: RuleContext): NodeRollout | Exemption | null {
  const update = findJudgedUpdate(context);
  if (!update || 'exemption' in update) return update;
  // In a migration to the multi-architecture payload, no version tells which operators have yet to take their turn.
  if (update.versions && update.versions.previous === update.versions.target)
    return { exemption: 'has an update that keeps its version' };
  const machineConfig = context.operators.find(({ name }) => name === MACHINE_CONFIG);
  const intervals = machineConfig ? listProgressingBegunIn(machineConfig, update) : [];
  const [first] = intervals;
  const span = enclosingSpan(intervals.flatMap(({ from, to }) => [from, to]));
  if (!machineConfig || !first || !span)
    return { exemption: `does not show ${MACHINE_CONFIG} Progressing in its update` };
  return {
    from: span.from,
    to: Math.min(span.to, update.to),
    versions: update.versions,
    isWhole:
      update.completed &&
      showsEveryChange(context, machineConfig, { from: span.from, to: update.to }) &&
      !first.startUnknown,
    evidence: citeCondition(machineConfig, 'Progressing', first),
  };
}

/** Until an operator has the new version, it is Progressing for its own part of the update. */
function findEndOfOwnUpdate({ versions, observations }: Operator, rollout: NodeRollout): number {
  const { previous, target } = rollout.versions ?? {};
  const atOtherVersion = versions.filter(({ version }) => version !== null && version !== target);
  // An add-on has versions of its own.
  const isPartOfUpdate = versions.some(({ version }) => version === target || version === previous);
  // The CI monitor gives a version only when it changes. Older releases did not store the version before it.
  const changes = observations.filter((fact) => fact.previousVersion || (fact.via === 'monitor' && fact.versions));
  const times = [...(isPartOfUpdate ? atOtherVersion.map(({ to }) => to) : []), ...changes.map(({ at }) => at)];
  return enclosingSpan(times)?.to ?? 0;
}

function judgeOperator(operator: Operator, rollout: NodeRollout): DraftFinding | null {
  const ownUpdateEnd = findEndOfOwnUpdate(operator, rollout);
  // An interval with a coarse or unknown start may have begun before the rollout did.
  const intervals = listProgressingBegunIn(operator, rollout).filter(
    ({ from, precision, startUnknown }) =>
      !startUnknown && (from ?? 0) - precision >= Math.max(rollout.from, ownUpdateEnd),
  );
  const measure = (interval: ConditionInterval): number => intervalDuration(interval) ?? 0;
  const longest = maxBy(intervals, measure);
  const span = enclosingSpan(intervals.flatMap(({ from, to }) => [from, to]));
  if (!longest || !span) return null;
  const latest = conditionIntervals(operator, 'Progressing').at(-1);
  const current = intervals.find((interval) => interval === latest);
  const quoted = current ?? longest;
  const times = intervals.length === 1 ? 'once' : formatCount(intervals.length, 'time');
  const duration = `${current ? 'at least ' : ''}${formatDuration(sumBy(intervals, measure))}${intervals.length > 1 ? ' in all' : ''}`;
  return {
    object: operator.object,
    ...span,
    count: intervals.length,
    reasons: distinctReasons(intervals),
    ongoing: current !== undefined,
    condition: { ...quoted, type: 'Progressing' },
    title: `${nameObject(operator.object)} went Progressing while the nodes were updated`,
    summary: `${operator.name} went Progressing ${times} while ${MACHINE_CONFIG} updated the nodes, for ${duration}${quoteReason(quoted)}.`,
    facts: [labelDuration(duration, times)],
    nextStep: {
      advice: 'See whether it takes a rebooting node for a rollout of its own',
      command: ocInspect(operator),
    },
    evidence: [rollout.evidence, ...intervals.map((interval) => citeCondition(operator, 'Progressing', interval))],
  };
}

const listOtherOperators = ({ operators }: RuleContext): Operator[] =>
  operators.filter(({ name }) => name !== MACHINE_CONFIG);

export const progressingDuringNodeRollout = defineRule({
  kind: 'progressing-during-node-rollout',
  explanation:
    'By the time that machine-config updates the nodes, the other operators have finished. Pods that only move to another node are no reason to report Progressing=True.',
  signal: 'update',
  severity: 'info',
  thresholds: {},
  findJudgedOperators(context) {
    const rollout = findNodeRollout(context);
    if (!rollout || 'exemption' in rollout) return rollout;
    if (!rollout.isWhole) return { exemption: 'does not cover the whole rollout of the nodes' };
    return listOtherOperators(context).filter((operator) => showsEveryChange(context, operator, rollout));
  },
  judge(context) {
    const rollout = findNodeRollout(context);
    if (!rollout || 'exemption' in rollout) return [];
    return listOtherOperators(context).flatMap((operator) => judgeOperator(operator, rollout) ?? []);
  },
});
