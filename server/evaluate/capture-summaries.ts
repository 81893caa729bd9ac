// Describes a cluster's captures for people: when each was taken, what it covers, and what of it could not be read.
import { partition, sumBy, uniq, without } from 'es-toolkit';
import { findReplacement, isLive } from '../../shared/domain/capture';
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import type { CaptureSummary, InputSummary } from '../../shared/domain/report';
import { groupBy } from '../../shared/lib/lists';
import { SECOND, enclosingSpan, mergeSpans, toRfc3339OrNull, totalDuration } from '../../shared/lib/time';
import type { DatedCapture } from '../model/captures/date-captures';
import type { AuditLogLookup } from '../model/coverage';

function describeCoverage({ facts, records }: DatedCapture, findApiServer: AuditLogLookup): CaptureSummary['covers'] {
  const listObjects = (kind: 'status' | 'snapshot') =>
    uniq(facts.flatMap((fact) => (fact.kind === kind && 'object' in fact ? fact.object : []))).map(parseObjectKey);
  const [logs, conditionSpans] = partition(
    facts.filter((fact) => fact.kind === 'coverage'),
    ({ signal }) => signal === 'writes',
  );
  const resources = uniq([...listObjects('snapshot'), ...listObjects('status')].map(({ resource }) => resource));
  return {
    from: toRfc3339OrNull(records?.from),
    to: toRfc3339OrNull(records?.to),
    operators: listObjects('status').filter(({ resource }) => resource === CLUSTER_OPERATORS).length,
    conditionSeconds: totalDuration(mergeSpans(conditionSpans)) / SECOND,
    resources: without(resources, CLUSTER_OPERATORS).length,
    notes: facts.filter(({ kind }) => kind === 'note' || kind === 'quote').length,
    apiServers: uniq(logs.map(({ capture, path }) => findApiServer(capture, path))).toSorted(),
    ...(facts.some(({ kind }) => kind === 'counts') && { hasWriteCounts: true }),
  };
}

/** Counts of writes date nothing in the model, but a capture that has only them, as a live list does, has their times. */
function addTimeOfCounts(dated: DatedCapture): DatedCapture {
  if (dated.timeBasis !== 'unknown') return dated;
  const records = enclosingSpan(dated.facts.flatMap((fact) => (fact.kind === 'counts' ? [fact.from, fact.at] : [])));
  return records ? { ...dated, records, time: records.to, timeBasis: 'records' } : dated;
}

export function summariseCaptures(
  captures: readonly DatedCapture[],
  inputs: readonly InputSummary[],
  findApiServer: AuditLogLookup,
): CaptureSummary[] {
  const records = captures.map(({ capture }) => capture);
  const inputsByCapture = groupBy(inputs, ({ capture }) => capture);
  return captures.map(addTimeOfCounts).map((dated) => {
    const { capture, time, timeBasis } = dated;
    return {
      id: capture.id,
      name: capture.name,
      live: isLive(capture),
      // An assumed time is only a place in the order of captures.
      time: timeBasis === 'assumed' ? null : toRfc3339OrNull(time),
      timeBasis,
      covers: describeCoverage(dated, findApiServer),
      unread: sumBy(inputsByCapture.get(capture.id) ?? [], ({ skipped }) => skipped),
      damaged: capture.damagedPaths,
      replacedBy: findReplacement(capture, records)?.id ?? null,
      otherClusters: capture.otherClusters,
    };
  });
}
