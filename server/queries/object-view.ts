// An object's page: each write with the fields that it changed, the object's owners and managers, and its events.
import { compact } from 'es-toolkit';
import type { ObjectView } from '../../shared/api/view-responses';
import type { SnapshotFact, WithSource } from '../../shared/domain/facts';
import { findSubject } from '../../shared/domain/model';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  parseObjectKey,
} from '../../shared/domain/object-keys';
import { PODS, WORKLOADS } from '../../shared/domain/subject-kinds';
import type { Span } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { RULES } from '../rules/registry';
import { isJudgedWorkload } from '../rules/workloads/judged-workloads';
import { queryObjectWrites } from './object-writes';
import { findVisibleSpan, isGone, listNoteRows, toConditionRows } from './view-rows';

function describeSnapshot(snapshot: WithSource<SnapshotFact>): ObjectView['snapshot'] {
  const { generation = null, owners = [], olmOwner, managers = [], phases = [], path, line } = snapshot;
  const ownerKeys = compact([...owners.map(({ object }) => object), olmOwner]);
  return { generation, owners: ownerKeys, managers, phases, path, line };
}

/** Says whether the lack of a warning means anything for the object's health. */
function findHealthScope({ model, analysis }: WindowReport, key: string): ObjectView['health'] {
  const { resource } = parseObjectKey(key);
  if (resource === CLUSTER_SERVICE_VERSIONS) return model.snapshots.has(key) ? 'judged' : 'not-in-data';
  const hasRule = RULES.some(({ subjectResources }) => subjectResources?.includes(resource));
  if (!hasRule && ![CLUSTER_OPERATORS, CLUSTER_VERSIONS].includes(resource)) return 'no-rule';
  const subject = findSubject(model, key);
  if (!subject) return 'not-in-data';
  const isWorkload = [...WORKLOADS, PODS].includes(resource);
  return !isWorkload || isJudgedWorkload({ ...model, ...analysis.naming }, subject) ? 'judged' : 'out-of-scope';
}

export async function queryObjectView(
  windowReport: WindowReport,
  key: string,
  zoom?: Span | null,
): Promise<ObjectView> {
  const { analysis, window, model } = windowReport;
  const visible = findVisibleSpan(window, zoom);
  const snapshot = model.snapshots.get(key)?.at(-1);
  const subject = findSubject(model, key);
  return {
    subject: analysis.naming.subjectName(key),
    operator: analysis.naming.owningOperator(key),
    ...(await queryObjectWrites(windowReport, key, visible)),
    snapshot: snapshot ? describeSnapshot(snapshot) : null,
    health: findHealthScope(windowReport, key),
    conditions: toConditionRows(subject),
    isGone: isGone(model, subject),
    ...listNoteRows(model, visible, (object) => object === key),
  };
}
