import coerce from 'semver/functions/coerce.js';
import { conditionIntervals, type Evidence, type Operator } from '../../../shared/domain/model';
import { nameObject } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { MINUTE, spansOverlap, type Span } from '../../../shared/lib/time';
import { cite, citeCondition } from '../common/citations';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding, type Exemption, type RuleContext } from '../rule';
import { findJudgedUpdate } from './judged-update';
import { measureWaits, type OperatorWait } from './operator-waits';
import { showsEveryChange } from './progressing-records';

/** A completed update to another minor or major version. */
type MinorUpdate = Span & { previous: string; target: string };

function findMinorUpdate(context: RuleContext): MinorUpdate | Exemption | null {
  const update = findJudgedUpdate(context);
  if (!update || 'exemption' in update) return update;
  const { from, to, completed, versions } = update;
  if (!completed) return { exemption: 'has an update that did not complete' };
  const [previous, target] = [coerce(versions?.previous), coerce(versions?.target)];
  if (!versions || !previous || !target) return { exemption: 'does not name the versions of its update' };
  // A patch release may change nothing of an operator.
  if (previous.major === target.major && previous.minor === target.minor) return { exemption: 'has a patch update' };
  return { from, to, ...versions };
}

/** Any transition in the update counts, since a change to False ends a time of Progressing that no source may show. */
const wentProgressing = (operator: Operator, update: Span): boolean =>
  conditionIntervals(operator, 'Progressing').some(({ status, from, to, startUnknown }) => {
    if (from === null || to === null) return false;
    if (status === 'True') return spansOverlap({ from, to }, update);
    return !startUnknown && from > update.from && from <= update.to;
  });

/** An add-on with versions of its own is no part of the update. */
const findTargetVersion = ({ versions }: Operator, { target }: MinorUpdate) =>
  versions.find(({ version }) => version === target);

const isJudged = (context: RuleContext, operator: Operator, update: MinorUpdate): boolean =>
  wentProgressing(operator, update) ||
  (findTargetVersion(operator, update) !== undefined && showsEveryChange(context, operator, update));

function citeOperator(operator: Operator, update: MinorUpdate): Evidence[] {
  const idle = conditionIntervals(operator, 'Progressing').findLast(({ from }) => from !== null && from <= update.from);
  const version = findTargetVersion(operator, update);
  return [
    ...(idle ? [citeCondition(operator, 'Progressing', idle)] : []),
    ...(version ? [cite(version, version.from, `clusteroperator/${operator.name} has version ${update.target}`)] : []),
  ];
}

/** `wait` is null if the data does not show how long the update waited for the operator. */
function draftFinding(operator: Operator, update: MinorUpdate, wait: OperatorWait | null): DraftFinding {
  const { from, to, previous, target } = update;
  const aboutWait = wait
    ? `, which waited ${formatDuration(wait.duration)} for it.`
    : '. The data does not show how long the update waited for it, so its turn may have been too short to report.';
  return {
    object: operator.object,
    confidence: wait ? 'proven' : 'likely',
    from,
    to,
    ongoing: false,
    title: `${nameObject(operator.object)} never went Progressing during the update`,
    summary: `${operator.name} never went Progressing during the update from ${previous} to ${target}${aboutWait}`,
    facts: [
      { label: 'Update', value: `To ${target}`, note: `from ${previous}` },
      wait
        ? { label: 'Waited for it', value: formatDuration(wait.duration) }
        : { label: 'Waited for it', value: 'Not known', note: 'its turn may have been too short to report' },
    ],
    nextStep: { advice: "Report it to the operator's maintainers, with", command: ocGet(operator.object) },
    evidence: [...citeOperator(operator, update), ...(wait?.evidence ?? [])],
  };
}

export const neverProgressing = defineRule({
  kind: 'never-progressing',
  explanation:
    'An operator must report Progressing=True while it moves to a new minor version. Otherwise nobody can tell that the update is waiting for it.',
  signal: 'update',
  severity: 'info',
  thresholds: { waitMinutes: 3 },
  findJudgedOperators(context) {
    const update = findMinorUpdate(context);
    if (!update || 'exemption' in update) return update;
    return context.operators.filter((operator) => isJudged(context, operator, update));
  },
  judge(context, { waitMinutes }) {
    const update = findMinorUpdate(context);
    if (!update || 'exemption' in update) return [];
    const idle = context.operators.filter(
      (operator) => !wentProgressing(operator, update) && isJudged(context, operator, update),
    );
    const waits = idle.length > 0 ? measureWaits(context, update) : null;
    return idle.flatMap((operator) => {
      const wait = waits && (waits.get(operator.name) ?? { duration: 0, evidence: [] });
      // No operator can be awaited for longer than the whole update takes.
      const longestWait = wait?.duration ?? update.to - update.from;
      return longestWait < waitMinutes * MINUTE ? [] : draftFinding(operator, update, wait);
    });
  },
});
