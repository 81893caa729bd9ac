// What the report says of one object: the incidents that it is in, and its findings or why it has none.
import { compact } from 'es-toolkit';
import type { ObjectView } from '../../../shared/api/view-responses';
import { findLatestState, isFault } from '../../../shared/charts/condition-states';
import type { Incident } from '../../../shared/domain/report';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { useCluster } from '../../lib/cluster-context';
import { FindingsPanel, NO_WARNING } from '../findings/FindingsPanel';
import { ObjectIncidentsPanel } from '../incidents/IncidentLinks';
import { STATUS_NOT_IN_DATA, describeMembership } from '../incidents/incident-membership';

const WITHOUT_FINDING: Record<ObjectView['health'], string> = {
  judged: NO_WARNING,
  'not-in-data': `Not judged. ${STATUS_NOT_IN_DATA}`,
  'out-of-scope': 'Not judged. It is no part of OpenShift or of an operator, and was not given in a file of its own.',
  'no-rule':
    'Not judged. No rule judges the health of this kind of object. Only its writes, owners and events are checked.',
};

function explainNoWarning(object: string, { health, conditions }: ObjectView): string {
  const state = findSubjectKind(object) && findLatestState({ object, conditions });
  if (!state || !isFault(state)) return WITHOUT_FINDING[health];
  return `It is ${state.label.toLowerCase()}. ${health === 'judged' ? 'No rule raises a warning for that.' : WITHOUT_FINDING[health]}`;
}

export function ObjectFindings({
  object,
  view,
  incidents,
}: {
  object: string;
  view: ObjectView;
  incidents: Incident[];
}) {
  const { report } = useCluster().overview;
  const findings = report.findings.filter((finding) => finding.object === object);
  const membership = describeMembership(incidents, object);
  return (
    <>
      <ObjectIncidentsPanel incidents={incidents} object={object} />
      <FindingsPanel
        opensFirst
        findings={findings}
        withoutWarning={
          membership
            ? compact([membership, view.health === 'not-in-data' && STATUS_NOT_IN_DATA]).join(' ')
            : explainNoWarning(object, view)
        }
      />
    </>
  );
}
