import { parseObjectKey } from '../../../shared/domain/object-keys';
import { formatDuration } from '../../../shared/format/times';
import { MINUTE } from '../../../shared/lib/time';
import { getCommand, rule, type Draft } from '../rule';
import { latestSnapshots, seenAt, snapshotProof } from '../snapshots';

export const stuckCondition = rule({
  kind: 'stuck-condition',
  explanation:
    "An operator's own resource has said for a long time that something is in progress. The ClusterOperator need not show it.",
  signal: 'objects',
  limits: { minutes: 30 },
  judge(context, limits) {
    const looks = latestSnapshots(context);
    const related = new Set(looks.flatMap((look) => look.related ?? []));
    return looks.flatMap((look): Draft[] => {
      const { resource } = parseObjectKey(look.object);
      // A Deployment's Progressing=True means that all is well.
      if (
        resource.endsWith('.apps') ||
        resource.startsWith('deploymentconfigs') ||
        !(related.has(look.object) || resource.endsWith('operator.openshift.io'))
      )
        return [];
      const to = seenAt(context, look);
      const stuck = look.conditions?.find(
        ({ status, since }) => status === 'True' && since && to !== null && to - since > limits.minutes * MINUTE,
      );
      if (!stuck?.since || to === null) return [];
      return [
        {
          object: look.object,
          severity: 'info',
          from: stuck.since,
          to,
          reasons: [stuck.type],
          summary: `${context.subject(look.object)} has been at ${stuck.type}=True for at least ${formatDuration(to - stuck.since)}.`,
          nextStep: `Compare it with what the operator's log says it has finished: ${getCommand(look.object)}`,
          proofs: [snapshotProof(look, `${stuck.type}=True${stuck.message && `: ${stuck.message}`}`)],
        },
      ];
    });
  },
});
