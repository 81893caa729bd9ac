// An object's page: each write with the fields that it changed, the object's owners and managers, and its events.
import { compact } from 'es-toolkit';
import type { ObjectView } from '../../shared/api/view-responses';
import type { SnapshotFact, WithSource, Write } from '../../shared/domain/facts';
import type { ClusterModel, Subject } from '../../shared/domain/model';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSIONS,
  parseObjectKey,
} from '../../shared/domain/object-keys';
import { resolvePatches, type ResolvedWrites } from '../../shared/domain/patches/resolve-patches';
import { PODS, WORKLOADS } from '../../shared/domain/subject-kinds';
import { effectiveSubresource, findFieldChanges, findNoOpWrites } from '../../shared/domain/writes/body-shapes';
import { findRefusalGroup, refusalGroupKey } from '../../shared/domain/writes/refusals';
import { orderByResourceVersion } from '../../shared/domain/writes/write-order';
import { groupBy } from '../../shared/lib/lists';
import { spanContains } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { RULES } from '../rules/registry';
import { isJudgedWorkload } from '../rules/workloads/judged-workloads';
import { listNoteRows, toConditionRows, toWriteRow } from './view-rows';

const MAX_WRITES = 3000;
const MAX_CHANGES_PER_WRITE = 30;

/** Of several messages in the write's hour, the likeliest is the last that was new at or before its line. */
function findRefusal({ refusals }: ClusterModel, write: Write): ObjectView['writes'][number]['refusal'] {
  const facts = refusals.get(refusalGroupKey(findRefusalGroup(write))) ?? [];
  const isOneOfSeveral = facts.some(({ message }) => message !== facts[0]?.message);
  const fact = facts.findLast(({ path, line }) => path === write.path && line <= write.line) ?? facts[0];
  return fact && { message: fact.message, isOneOfSeveral };
}

/** `writes` are oldest first. The newest of them are described. */
function describeWrites({ writes, fields }: ResolvedWrites, model: ClusterModel): ObjectView['writes'] {
  const changes = [...groupBy(writes, effectiveSubresource).values()].flatMap(findFieldChanges);
  const changesByWrite = groupBy(changes, ({ write }) => write);
  const noOps = findNoOpWrites(writes);
  return writes.slice(-MAX_WRITES).map((write) => {
    // The first body has nothing before it to be compared with.
    const described = (changesByWrite.get(write) ?? []).flatMap(({ field, before, after }) => {
      if (before === undefined) return [];
      return { field: fields.name(field), before: fields.value(field, before), after: fields.value(field, after) };
    });
    return {
      ...toWriteRow(write),
      noOp: noOps.has(write),
      changes: described.slice(0, MAX_CHANGES_PER_WRITE),
      refusal: findRefusal(model, write),
    };
  });
}

function describeSnapshot(snapshot: WithSource<SnapshotFact>): ObjectView['snapshot'] {
  const { generation = null, owners = [], olmOwner, managers = [], phases = [], path, line } = snapshot;
  const ownerKeys = compact([...owners.map(({ object }) => object), olmOwner]);
  return { generation, owners: ownerKeys, managers, phases, path, line };
}

const findSubject = ({ operators, clusterVersion, subjects }: ClusterModel, key: string): Subject | undefined =>
  subjects.get(key) ?? compact([clusterVersion, ...operators]).find(({ object }) => object === key);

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

export async function queryObjectView(windowReport: WindowReport, key: string): Promise<ObjectView> {
  const { analysis, window, model } = windowReport;
  const { store, cluster, naming, inferredWrites } = analysis;
  const [audited, fieldTexts] = await Promise.all([
    // One more than is shown, to learn whether any were left out.
    store.listObjectWrites(cluster.key, [key], window, MAX_WRITES + 1),
    store.listFieldTexts(cluster.key, [key]),
  ]);
  const inferred = inferredWrites.filter(({ object, at }) => object === key && spanContains(window, at));
  const writes = audited.length > 0 ? orderByResourceVersion(audited) : inferred;
  const snapshot = model.snapshots.get(key)?.at(-1);
  return {
    subject: naming.subjectName(key),
    operator: naming.owningOperator(key),
    writes: describeWrites(resolvePatches(writes, fieldTexts), model),
    more: writes.length > MAX_WRITES,
    lowerBound: audited.length === 0 && inferred.length > 0,
    snapshot: snapshot ? describeSnapshot(snapshot) : null,
    health: findHealthScope(windowReport, key),
    conditions: toConditionRows(findSubject(model, key)),
    notes: listNoteRows(model, (object) => object === key),
  };
}
