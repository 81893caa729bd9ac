// The writes to an operator's objects just before its transitions. They are said to come before, never to be the cause.
import type { Write } from '../../shared/facts';
import { unique } from '../../shared/lists';
import { LANES, runsOf, type Model } from '../../shared/model';
import { operatorKey, parseKey } from '../../shared/objects';
import type { Finding } from '../../shared/report';
import { SECOND, clipSpans, formatTime, mergeSpans, parseTime, showDuration } from '../../shared/time';
import { relatedTo } from '../model/ownership';
import { writeProof } from '../rules/rule';
import type { Store } from '../store/store';

const JUST_BEFORE = 5 * SECOND;
const MOST = { objects: 300, writes: 3, findings: 5 };

export interface Scope {
  objects: string[];
  namespaces: string[];
}

/** What belongs to an operator, less the ClusterOperator: the write that set a condition is the transition itself. */
export function scopeOf(model: Model, findings: readonly Finding[], name: string): Scope {
  const named = relatedTo(model, name);
  const found = findings.filter(({ operator }) => operator === name).map(({ object }) => object);
  return {
    objects: unique([...found, ...named.filter((key) => parseKey(key).name)])
      .filter((key) => key !== operatorKey(name))
      .slice(0, MOST.objects),
    namespaces: named.filter((key) => key.startsWith('namespaces/')).map((key) => parseKey(key).name),
  };
}

/** For each time that has any, the nearest first. */
export async function writesBefore(
  store: Store,
  cluster: string,
  { coverage }: Model,
  scope: Scope,
  times: readonly number[],
): Promise<{ at: number; writes: Write[] }[]> {
  const spans = mergeSpans(times.flatMap((at) => clipSpans(coverage.writes, { from: at - JUST_BEFORE, to: at })));
  const nearby = scope.objects.length > 0 ? await store.writesAround(cluster, spans, scope) : [];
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
  model: Model,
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
        !LANES.some(({ type }) => runsOf(operator, type).some((run) => run.from === at && run.precision < SECOND))
      )
        return finding;
      const [before] = await writesBefore(store, cluster, model, scopeOf(model, findings, operator.name), [at]);
      const added = (before?.writes.slice(0, 2) ?? []).map((write) => {
        const { path, line, text, auditId } = writeProof(write);
        return {
          path,
          line,
          at: formatTime(write.at),
          text: `${showDuration(at - write.at)} before: ${text}`,
          auditId,
        };
      });
      return { ...finding, evidence: finding.evidence.toSpliced(1, 0, ...added) };
    }),
  );
}
