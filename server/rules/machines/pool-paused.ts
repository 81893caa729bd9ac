import type { Subject } from '../../../shared/domain/model';
import { POOLS } from '../../../shared/domain/subject-kinds';
import { formatCount } from '../../../shared/format/values';
import { shellQuote } from '../common/oc-commands';
import { draftOutages, listOutages } from '../common/outage-intervals';
import { defineRule, type DraftFinding, type LabelledFact, type RuleContext } from '../rule';

interface PendingNodes {
  /** Ends the title and the summary. */
  clause: string;
  fact: LabelledFact;
}

/** Null if nothing waits. Until an update renders its configuration, a pool counts all as updated. */
function describePendingNodes({ update }: RuleContext, { details: { progress } }: Subject): PendingNodes | null {
  if (progress?.total === 0) return null;
  if (progress && progress.updated < progress.total) {
    const [count, nodes] = [progress.total - progress.updated, formatCount(progress.total, 'node')];
    return {
      clause: `so ${count} of its ${nodes} will not be updated`,
      fact: { label: 'Waiting', value: `${count} of ${nodes}`, note: 'will not be updated' },
    };
  }
  return (
    update && {
      clause: `so its nodes will not be updated to ${update.target}`,
      fact: { label: 'Waiting', value: 'Its nodes', note: `will not be updated to ${update.target}` },
    }
  );
}

export const poolPaused = defineRule({
  kind: 'pool-paused',
  explanation: 'A paused MachineConfigPool updates none of its nodes, so they stay behind the rest of the cluster.',
  signal: 'subjects',
  subjectResources: [POOLS],
  subjectConditions: ['Paused'],
  thresholds: {},
  judge: (context) =>
    context.listSubjects(POOLS).flatMap((pool): DraftFinding | [] => {
      const pauses = listOutages(context, pool, { type: 'Paused', statuses: ['True'] });
      const draft = draftOutages(
        pool,
        pauses.filter(({ isOngoing }) => isOngoing),
        'paused',
      );
      if (!draft) return [];
      const pending = describePendingNodes(context, pool);
      const text = `oc patch machineconfigpool ${shellQuote(pool.name)} --type merge -p '{"spec":{"paused":false}}'`;
      return {
        ...draft,
        severity: pending ? 'warning' : 'info',
        title: pending ? `${draft.title}, ${pending.clause}` : draft.title,
        summary: `${draft.title}, ${pending?.clause ?? 'and none of its nodes waits for an update'}.`,
        facts: [pending?.fact ?? { label: 'Waiting', value: 'No node' }, ...draft.facts],
        nextStep: { advice: 'Once its nodes may drain and reboot, unpause it', command: { text } },
      };
    }),
});
