// The writes to an operator's objects just before its transitions. They are said to come before, never to be the cause.
import { uniq } from 'es-toolkit';
import type { Write } from '../../shared/domain/facts';
import { CORE_CONDITIONS, conditionIntervals, type ClusterModel } from '../../shared/domain/model';
import { operatorKey, parseObjectKey } from '../../shared/domain/object-keys';
import type { Finding } from '../../shared/domain/report';
import { formatDuration } from '../../shared/format/times';
import { clipSpans, mergeSpans } from '../../shared/lib/spans';
import { SECOND, parseTime, toRfc3339 } from '../../shared/lib/time';
import { findRelatedObjects } from '../model/ownership';
import { writeProof } from '../rules/rule';
import type { Store } from '../store/store';

const JUST_BEFORE = 5 * SECOND;
const MOST = { objects: 300, writes: 3, findings: 5 };

export interface Scope {
  objects: string[];
  namespaces: string[];
}

/** What belongs to an operator, less the ClusterOperator: the write that set a condition is the transition itself. */
export function findOperatorScope(model: ClusterModel, findings: readonly Finding[], name: string): Scope {
  const named = findRelatedObjects(model, name);
  const found = findings.filter(({ operator }) => operator === name).map(({ object }) => object);
  return {
    objects: uniq([...found, ...named.filter((key) => parseObjectKey(key).name)])
      .filter((key) => key !== operatorKey(name))
      .slice(0, MOST.objects),
    namespaces: named.filter((key) => key.startsWith('namespaces/')).map((key) => parseObjectKey(key).name),
  };
}

/** For each time that has any, the nearest first. */
export async function findPrecedingWrites(
  store: Store,
  cluster: string,
  { coverage }: ClusterModel,
  scope: Scope,
  times: readonly number[],
): Promise<{ at: number; writes: Write[] }[]> {
  const spans = mergeSpans(times.flatMap((at) => clipSpans(coverage.writes, { from: at - JUST_BEFORE, to: at })));
  const nearby = scope.objects.length > 0 ? await store.listWritesInSpans(cluster, spans, scope) : [];
  return times
    .map((at) => ({
      at,
      writes: nearby.filter((write) => write.at < at && write.at >= at - JUST_BEFORE).slice(0, MOST.writes),
    }))
    .filter(({ writes }) => writes.length > 0);
}

/** Adds to the evidence of the first outages what was written just before they began, where that is timed finely enough. */
export function withPrecedingWrites(
  store: Store,
  cluster: string,
  model: ClusterModel,
  findings: readonly Finding[],
): Promise<Finding[]> {
  const outages = findings
    .filter(({ kind, severity }) => (kind === 'unavailable' || kind === 'degraded') && severity !== 'info')
    .slice(0, MOST.findings);
  return Promise.all(
    findings.map(async (finding) => {
      const operator = outages.includes(finding) && model.operators.find(({ name }) => name === finding.operator);
      const at = parseTime(finding.from);
      if (
        !operator ||
        at === null ||
        !CORE_CONDITIONS.some(({ type }) =>
          conditionIntervals(operator, type).some((run) => run.from === at && run.precision < SECOND),
        )
      )
        return finding;
      const [before] = await findPrecedingWrites(
        store,
        cluster,
        model,
        findOperatorScope(model, findings, operator.name),
        [at],
      );
      const added = (before?.writes.slice(0, 2) ?? []).map((write) => {
        const { path, line, text, auditId } = writeProof(write);
        return {
          path,
          line,
          at: toRfc3339(write.at),
          text: `${formatDuration(at - write.at)} before: ${text}`,
          auditId,
        };
      });
      return { ...finding, evidence: finding.evidence.toSpliced(1, 0, ...added) };
    }),
  );
}
