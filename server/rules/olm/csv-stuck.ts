import { takeRightWhile } from 'es-toolkit';
import { CLUSTER_SERVICE_VERSIONS } from '../../../shared/domain/object-keys';
import { formatList } from '../../../shared/format/values';
import { MINUTE } from '../../../shared/lib/time';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';
import { draftCsvPhase, listPresentCsvs, measurePhase } from './csv-phase';

const UNFINISHED_PHASES = new Set(['Pending', 'InstallReady', 'Installing', 'Replacing']);

export const csvStuck = defineRule({
  kind: 'csv-stuck',
  explanation:
    'OLM has been installing or replacing a CSV for longer than that takes, often because a requirement is not met.',
  signal: 'objects',
  objectResources: [CLUSTER_SERVICE_VERSIONS],
  thresholds: { minutes: 30 },
  judge: (context, { minutes }) =>
    listPresentCsvs(context).flatMap((csv): DraftFinding | [] => {
      const { object, phases = [], unmetRequirements = [] } = csv;
      const unfinished = takeRightWhile(phases, ({ phase }) => UNFINISHED_PHASES.has(phase));
      const current = unfinished.at(-1);
      if (!current) return [];
      const message = [current.message, ...unmetRequirements].filter(Boolean).join('\n');
      const draft = draftCsvPhase(context, csv, { ...current, message }, unfinished[0]?.at ?? null);
      // A CSV that was deleted before its time had not been stuck, and most are deleted while they are Replacing.
      if (measurePhase(draft) < minutes * MINUTE && csv.deletedAt !== undefined) return [];
      const unmet = unmetRequirements.length > 0 ? ` It lacks ${formatList(unmetRequirements, 2)}.` : '';
      return {
        ...draft,
        severity: measurePhase(draft) >= minutes * MINUTE ? 'warning' : 'info',
        summary: draft.summary + unmet,
        nextStep: { advice: 'See its requirementStatus and its phase history', command: ocGet(object) },
      };
    }),
});
