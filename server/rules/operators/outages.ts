// What the rules `unavailable` and `degraded` share: all the time that one condition was bad becomes one finding.
import type { Operator } from '../../../shared/domain/model';
import { unfoldSaves } from '../../../shared/domain/repeated-saves';
import type { Fault } from '../../../shared/domain/subject-kinds';
import { spansOverlap, totalDuration } from '../../../shared/lib/time';
import { needsCoverage } from '../common/bursts';
import { judgeAfterInstall } from '../common/install-period';
import { addCaveat } from '../common/labelled-facts';
import { ocInspect } from '../common/oc-commands';
import { draftOutages, listOutages, type Outage, type OutageDraft } from '../common/outage-intervals';
import type { DraftFinding, RuleContext } from '../rule';

/** Data that is nearly as long as the mean time between outages would have shown one, so it need not be fully as long. */
const ENOUGH_OF_MEAN_TIME_BETWEEN = 0.9;

function durationAfterInstall({ from, to, age }: Outage, installEnd: number): number {
  return from === null || to === null ? (age ?? 0) : to - Math.max(from, Math.min(installEnd, to));
}

/** Whether only a source that does not tell its status from Unknown shows the outage. */
function mayBeUnknown({ observations }: Operator, { type, status, from, to }: Outage): boolean {
  if (from === null || to === null) return false;
  const shown = unfoldSaves(observations).flatMap(({ at, until, conditions }) =>
    conditions
      .filter((condition) => condition.type === type && condition.status === status)
      .filter(({ since }) => spansOverlap({ from: since ?? at ?? 0, to: until ?? at ?? 0 }, { from, to })),
  );
  return shown.length > 0 && shown.every((condition) => condition.mayBeUnknown);
}

function addUnknownCaveat(draft: OutageDraft, operator: Operator, outages: readonly Outage[]): OutageDraft {
  const hasSuchSource = operator.observations.some(({ conditions }) => conditions.some((own) => own.mayBeUnknown));
  if (!hasSuchSource || !outages.some((outage) => mayBeUnknown(operator, outage))) return draft;
  const { type, status } = draft.condition;
  return addCaveat(
    { ...draft, confidence: mayBeUnknown(operator, draft.condition) ? 'likely' : draft.confidence },
    `The metric cluster_operator_up does not tell ${type}=${status} from Unknown.`,
    { label: 'Status', value: `${status} or Unknown`, note: 'cluster_operator_up is 0 for both' },
  );
}

/** A finding is critical if the condition is still bad and has been so for `criticalDuration`. */
export function judgeOutages(context: RuleContext, fault: Fault, criticalDuration: number): DraftFinding[] {
  return context.operators.flatMap((operator) =>
    judgeAfterInstall(context, listOutages(context, operator, fault), (outages) => {
      const draft = draftOutages(operator, outages, fault.state);
      if (!draft) return null;
      const isCritical = draft.ongoing && durationAfterInstall(draft.condition, context.installEnd) >= criticalDuration;
      const timeToRecur = (ENOUGH_OF_MEAN_TIME_BETWEEN * totalDuration(operator.watched)) / draft.count;
      return {
        ...addUnknownCaveat(draft, operator, outages),
        severity: isCritical ? 'critical' : 'warning',
        nextStep: { advice: "Read the operator's logs", command: ocInspect(operator) },
        needs: draft.ongoing ? undefined : needsCoverage('conditions', timeToRecur),
      };
    }),
  );
}
