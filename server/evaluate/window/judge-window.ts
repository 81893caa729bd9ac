// Makes the report on one window: cuts the model to it, applies the rules, and adds the verdict and the counts.
import { maxBy, pick, sortBy, sumBy, uniq } from 'es-toolkit';
import type { ClusterModel, Operator } from '../../../shared/domain/model';
import type { InputSummary, Report } from '../../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../../shared/domain/report-helpers';
import { formatCount } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { SECOND, mergeSpans, toRfc3339OrNull, totalDuration, type Span } from '../../../shared/lib/time';
import type { Thresholds } from '../../rules/registry';
import type { ClusterAnalysis } from '../cluster-analysis';
import { buildIncidents } from '../incidents/build-incidents';
import { summariseSignals } from '../signals';
import { buildVerdict } from '../verdict';
import { listCountedWriters, selectCountedHours, sumWrites } from './counted-writers';
import type { Judgement } from './judgement';
import { summariseUpdate } from './update-progress';
import { findWindowFindings } from './window-findings';
import { countWriters } from './writer-rates';

function reportOperator({ name, versions, conditions }: Operator): Report['operators'][number] {
  const reported = conditions.flatMap(({ type, intervals }) => {
    const latest = intervals.at(-1);
    if (!latest) return [];
    const state = { ...pick(latest, ['status', 'reason', 'message']), since: toRfc3339OrNull(latest.from) };
    return { type, state, intervals };
  });
  const byType = <T>(describe: (condition: (typeof reported)[number]) => T): Record<string, T> =>
    Object.fromEntries(reported.map((condition) => [condition.type, describe(condition)]));
  return {
    name,
    version: versions.at(-1)?.version ?? null,
    conditions: byType(({ state }) => state),
    transitions: byType(({ intervals }) => intervals.filter(({ changed }) => changed).length),
    unseenTransitions: byType(({ intervals }) => sumBy(intervals, ({ unseen }) => unseen)),
  };
}

/** The version is the last one that the cluster completed or, without a history, the one that most operators have. */
function findVersions({ clusterVersion, operators }: ClusterModel): Omit<Report['cluster'], 'name' | 'labels'> {
  const target = clusterVersion?.versions.at(-1)?.version ?? null;
  const history = clusterVersion?.history ?? [];
  const version = history.find(({ completed }) => completed)?.version;
  // `oc adm upgrade` shows that there was an earlier version, but not which.
  if (version === '') return { version: null, target, updating: true };
  if (history.length > 0) return { version: version ?? null, target };
  const reported = operators.flatMap(({ versions }) => versions.at(-1)?.version ?? []);
  const commonest = maxBy([...groupBy(reported, (name) => name)], ([, group]) => group.length)?.[0];
  return { version: commonest ?? target, target };
}

function listAssumptions({ assumptions, path, setAside, nodeAuditRecords }: InputSummary): string[] {
  const sentences = [...assumptions];
  if (setAside)
    sentences.push(`${formatCount(setAside, 'event')} from ${path} had a time in the future, and did not count.`);
  if (nodeAuditRecords)
    sentences.push(
      `${formatCount(nodeAuditRecords, 'record')} from ${path} came from auditd or OVN, and did not count.`,
    );
  return sentences;
}

/** No finding is known yet: see `applyKnownIssues`. */
export async function judgeWindow(analysis: ClusterAnalysis, window: Span, thresholds: Thresholds): Promise<Judgement> {
  const { cluster } = analysis;
  const { model, captureIds, inputs, nextSteps, findings } = await findWindowFindings(analysis, window, thresholds);
  const writers = await countWriters(analysis, model, window);
  const writes = sumBy(writers, (writer) => writer.writes);
  const countedHours = selectCountedHours(analysis.model, window);
  const countedSeconds = totalDuration(mergeSpans(countedHours)) / SECOND;
  const signals = {
    ...summariseSignals(model, findings, writes, inputs),
    ...(countedSeconds > 0 && { countedSeconds }),
  };
  const incidents = buildIncidents(model, { findings, nextSteps });
  const report: Report = {
    schema: 1,
    cluster: { name: cluster.name, labels: cluster.labels, ...findVersions(model) },
    range: { from: toRfc3339OrNull(model.range?.from), to: toRfc3339OrNull(model.range?.to) },
    verdict: buildVerdict({ findings, incidents, signals }),
    signals,
    assumptions: uniq([...model.assumptions, ...inputs.flatMap(listAssumptions)]).toSorted(),
    warnings: [],
    captures: analysis.captureSummaries.filter(({ id, replacedBy }) => captureIds.includes(replacedBy ?? id)),
    inputs: sortBy(inputs, [({ format }) => format === PASSED_OVER_FORMAT, 'path']),
    operators: model.operators.map(reportOperator),
    writes,
    writers,
    countedWrites: sumBy(countedHours, sumWrites),
    countedWriters: listCountedWriters(countedHours),
    findings,
    incidents,
    update: summariseUpdate(model, findings),
  };
  return { model, report, nextSteps };
}
