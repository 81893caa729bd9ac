// Finds the writes to an operator's objects just before its transitions. They came before, which is no proof of cause.
import { chunk, union, without } from 'es-toolkit';
import { PRECEDING_WRITES_LOOKBACK as LOOKBACK } from '../../../shared/charts/transitions';
import type { Write } from '../../../shared/domain/facts';
import { CORE_CONDITIONS, conditionIntervals, type ClusterModel, type Operator } from '../../../shared/domain/model';
import { operatorKey, parseObjectKey } from '../../../shared/domain/object-keys';
import type { Finding } from '../../../shared/domain/report';
import { formatDuration } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND, parseTime, spansOverlap, toRfc3339 } from '../../../shared/lib/time';
import { findRelatedObjects } from '../../model/ownership';
import { citeWrite } from '../../rules/common/citations';
import { findRule } from '../../rules/registry';
import type { Store } from '../../store/store';

/** The times are part of a query's text, whose length Trino limits. */
const MAX_TIMES_PER_QUERY = 1000;
const MAX_SCOPE_OBJECTS = 300;
const MAX_WRITES_PER_TRANSITION = 3;
/** Each finding costs a query, so only the first ones get such evidence, and each gets only the nearest writes. */
const MAX_FINDINGS = 5;
const MAX_WRITES_PER_FINDING = 2;

/** What belongs to an operator: single objects, and namespaces with everything in them. */
export interface OperatorScope {
  objects: string[];
  namespaces: string[];
  /** How many further objects there was no room for. */
  omittedObjects: number;
}

/** The ClusterOperator itself is left out, because the write that set a condition is the transition. */
export function findOperatorScope(model: ClusterModel, findings: readonly Finding[], name: string): OperatorScope {
  const related = findRelatedObjects(model, name).map((key) => ({ key, ...parseObjectKey(key) }));
  const objectsWithFindings = findings.filter(({ operator }) => operator === name).map(({ object }) => object);
  const named = related.filter((object) => object.name).map(({ key }) => key);
  const objects = without(union(objectsWithFindings, named), operatorKey(name));
  return {
    objects: objects.slice(0, MAX_SCOPE_OBJECTS),
    omittedObjects: Math.max(0, objects.length - MAX_SCOPE_OBJECTS),
    namespaces: related.filter(({ resource }) => resource === 'namespaces').map((namespace) => namespace.name),
  };
}

/** For each time, finds the writes in the scope just before it, nearest first. Times without any are left out. */
export async function findPrecedingWrites(
  store: Store,
  cluster: string,
  { coverage }: ClusterModel,
  scope: OperatorScope,
  times: readonly number[],
): Promise<{ at: number; writes: Write[]; total: number }[]> {
  if (scope.objects.length === 0) return [];
  const audited = times.filter((at) =>
    coverage.writes.some((span) => spansOverlap(span, { from: at - LOOKBACK, to: at })),
  );
  const query = { ...scope, lookback: LOOKBACK, limit: MAX_WRITES_PER_TRANSITION };
  const batches = await Promise.all(
    chunk(audited, MAX_TIMES_PER_QUERY).map((batch) => store.listPrecedingWrites(cluster, { ...query, times: batch })),
  );
  const byTime = groupBy(batches.flat(), ({ precedes }) => precedes);
  return [...byTime].map(([at, writes]) => ({ at, writes, total: writes[0]?.total ?? 0 }));
}

/** A time in whole seconds cannot say whether a write came before the transition or after it. */
const hasPreciseTransition = (operator: Operator, at: number): boolean =>
  CORE_CONDITIONS.flatMap(({ type }) => conditionIntervals(operator, type)).some(
    ({ from, precision }) => from === at && precision < SECOND,
  );

/** Adds the writes just before a finding began to its evidence, for the rules that ask for that. */
export function addPrecedingWrites(store: Store, cluster: string, model: ClusterModel, findings: Finding[]) {
  const eligible = findings.filter(({ kind, severity }) => severity !== 'info' && findRule(kind)?.showsPrecedingWrites);
  const chosen = new Set(eligible.slice(0, MAX_FINDINGS));
  const addWrites = async (finding: Finding): Promise<Finding> => {
    const operator = model.operators.find(({ name }) => name === finding.operator);
    const start = parseTime(finding.from);
    if (!operator || start === null || !hasPreciseTransition(operator, start)) return finding;
    const scope = findOperatorScope(model, findings, operator.name);
    const [preceding] = await findPrecedingWrites(store, cluster, model, scope, [start]);
    const added = (preceding?.writes ?? []).slice(0, MAX_WRITES_PER_FINDING).map((write) => {
      const { path, line, text, auditId } = citeWrite(write);
      const howLong = formatDuration(start - write.at);
      return { path, line, at: toRfc3339(write.at), text: `${howLong} before: ${text}`, auditId };
    });
    // They go right after the first record, which is the transition.
    return { ...finding, evidence: finding.evidence.toSpliced(1, 0, ...added) };
  };
  return Promise.all(findings.map(async (finding) => (chosen.has(finding) ? addWrites(finding) : finding)));
}
