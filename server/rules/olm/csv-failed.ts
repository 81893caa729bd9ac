import { parseObjectKey } from '../../../shared/domain/object-keys';
import { formatDuration } from '../../../shared/format/times';
import { MINUTE } from '../../../shared/lib/time';
import { getCommand, rule, type Draft } from '../rule';
import { latestSnapshots, phaseText, seenAt, snapshotProof } from '../snapshots';

export const csvFailed = rule({
  kind: 'csv-failed',
  explanation: 'OLM has marked a CSV as Failed. That is normal for a moment while its pods move, and not for longer.',
  signal: 'objects',
  limits: { minutes: 5 },
  judge: (context, limits) =>
    latestSnapshots(context).flatMap((csv): Draft[] => {
      const { object, phases = [] } = csv;
      const last = phases.at(-1);
      // An owner conflict has a rule of its own.
      if (last?.phase !== 'Failed' || last.reason === 'OwnerConflict') return [];
      const from = phases[phases.findLastIndex(({ phase }) => phase !== 'Failed') + 1]?.at ?? null;
      const to = from === null ? null : seenAt(context, csv);
      const lasted = from === null || to === null ? 0 : to - from;
      const state = lasted > 0 ? `has been Failed for at least ${formatDuration(lasted)}` : 'is Failed';
      return [
        {
          object,
          severity: lasted >= limits.minutes * MINUTE ? 'warning' : 'info',
          from,
          to,
          reasons: last.reason ? [last.reason] : [],
          summary: `CSV ${parseObjectKey(object).name} ${state}${last.reason && ` (${last.reason})`}.`,
          nextStep: `Its status message says what OLM waits for: ${getCommand(object)}`,
          proofs: [snapshotProof(csv, `${context.subject(object)} is in ${phaseText(last)}`)],
        },
      ];
    }),
});
