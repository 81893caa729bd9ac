import { takeRightWhile } from 'es-toolkit';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { formatDuration } from '../../../shared/format/values';
import { MINUTE } from '../../../shared/lib/time';
import { citeSnapshot, distinctReasons } from '../common/citations';
import { formatCsvPhase, lastSeenAt, latestSnapshots } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';

export const csvFailed = defineRule({
  kind: 'csv-failed',
  explanation: 'OLM has marked a CSV as Failed. That is normal for a moment while its pods move, and not for longer.',
  signal: 'objects',
  thresholds: { minutes: 5 },
  judge: (context, { minutes }) =>
    latestSnapshots(context).flatMap((csv): DraftFinding | [] => {
      const { object, phases = [] } = csv;
      const current = phases.at(-1);
      // An owner conflict has a rule of its own.
      if (current?.phase !== 'Failed' || current.reason === 'OwnerConflict') return [];
      const from = takeRightWhile(phases, ({ phase }) => phase === 'Failed')[0]?.at ?? null;
      const to = from === null ? null : lastSeenAt(csv);
      const duration = from === null || to === null ? 0 : to - from;
      const state = duration > 0 ? `has been Failed for at least ${formatDuration(duration)}` : 'is Failed';
      return {
        object,
        severity: duration >= minutes * MINUTE ? 'warning' : 'info',
        from,
        to,
        reasons: distinctReasons([current]),
        summary: `CSV ${parseObjectKey(object).name} ${state}${current.reason && ` (${current.reason})`}.`,
        nextStep: { advice: 'Its status message says what OLM waits for', command: ocGet(object) },
        evidence: [citeSnapshot(csv, `${context.subjectName(object)} is in ${formatCsvPhase(current)}`)],
      };
    }),
});
