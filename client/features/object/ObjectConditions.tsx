// The conditions of a node, a pod or another object that has a health timeline.
import { sortBy } from 'es-toolkit';
import type { ObjectView } from '../../../shared/api/view-responses';
import { findSubjectKind, listConditionTypes } from '../../../shared/domain/subject-kinds';
import { SubjectLanes, type SubjectLane } from '../../charts/subjects/SubjectLanes';
import { useCluster } from '../../lib/cluster-context';
import { Panel } from '../../ui/layout/Panel';
import { LatestConditionsPanel, TransitionsPanel } from '../operator/ConditionPanels';

export function ObjectConditions({ object, view }: { object: string; view: ObjectView }) {
  const { axis } = useCluster();
  const kind = findSubjectKind(object);
  const types = kind ? listConditionTypes(kind) : [];
  const known = view.conditions.filter(({ runs }) => runs.length > 0);
  const conditions = sortBy(known, [({ type }) => types.indexOf(type)]);
  if (conditions.length === 0) return null;
  const lanes = conditions.map((condition): SubjectLane => ({
    timeline: { object, subject: view.subject, conditions: [condition] },
    label: { text: condition.type, bold: false },
    note: condition.runs.at(-1)?.status,
  }));
  const hasChanged = conditions.some(({ runs }) => runs.length > 1);
  return (
    <>
      {kind && axis && (
        <Panel title="Conditions">
          <SubjectLanes lanes={lanes} />
        </Panel>
      )}
      <LatestConditionsPanel object={object} conditions={conditions} />
      {hasChanged && <TransitionsPanel object={object} conditions={conditions} />}
    </>
  );
}
