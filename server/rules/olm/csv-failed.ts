import { takeRightWhile } from 'es-toolkit';
import { CLUSTER_SERVICE_VERSIONS } from '../../../shared/domain/object-keys';
import { MINUTE } from '../../../shared/lib/time';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';
import { draftCsvPhase, listPresentCsvs, measurePhase } from './csv-phase';

export const csvFailed = defineRule({
  kind: 'csv-failed',
  explanation: 'OLM has marked a CSV as Failed. That is normal for a moment while its pods move, and not for longer.',
  signal: 'objects',
  objectResources: [CLUSTER_SERVICE_VERSIONS],
  thresholds: { minutes: 5 },
  judge: (context, { minutes }) =>
    listPresentCsvs(context).flatMap((csv): DraftFinding | [] => {
      const { object, phases = [] } = csv;
      const current = phases.at(-1);
      // An owner conflict has a rule of its own.
      if (current?.phase !== 'Failed' || current.reason === 'OwnerConflict') return [];
      const from = takeRightWhile(phases, ({ phase }) => phase === 'Failed')[0]?.at ?? null;
      const draft = draftCsvPhase(context, csv, current, from);
      return {
        ...draft,
        severity: measurePhase(draft) >= minutes * MINUTE ? 'warning' : 'info',
        nextStep: { advice: 'See its phase history, and what it deploys', command: ocGet(object) },
      };
    }),
});
