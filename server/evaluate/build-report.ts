import { maxBy, sum, uniq } from 'es-toolkit';
import type { ClusterModel, ConditionInterval, Operator } from '../../shared/domain/model';
import type { Finding, Report } from '../../shared/domain/report';
import { compareText, groupBy } from '../../shared/lib/lists';
import { toRfc3339OrNull } from '../../shared/lib/time';
import type { ClusterAnalysis } from './cluster-analysis';
import { summariseSignals } from './signals';
import { buildVerdict } from './verdict';

function operatorEntry({ name, versions, conditions }: Operator): Report['operators'][number] {
  const byType = <T>(describe: (runs: ConditionInterval[], last: ConditionInterval) => T): Record<string, T> =>
    Object.fromEntries(
      conditions.flatMap(({ type, intervals: runs }) => runs.slice(-1).map((last) => [type, describe(runs, last)])),
    );
  return {
    name,
    version: versions.at(-1)?.version ?? null,
    conditions: byType((_, { status, reason, message, from }) => ({
      status,
      reason,
      message,
      since: toRfc3339OrNull(from),
    })),
    transitions: byType((runs) => runs.filter(({ changed }) => changed).length),
    unseenTransitions: byType((runs) => sum(runs.map(({ unseen }) => unseen))),
  };
}

/** The last version that was completed, or without a ClusterVersion the one that most operators have. */
function versionsOf({
  clusterVersion: release,
  operators,
}: ClusterModel): Pick<Report['cluster'], 'version' | 'target'> {
  const reported = operators.flatMap(({ versions }) => versions.at(-1)?.version ?? []);
  const common = maxBy([...groupBy(reported, (version) => version)], ([, same]) => same.length)?.[0] ?? null;
  const target = release?.versions.at(-1)?.version ?? null;
  const history = release?.history ?? [];
  return {
    version: history.length > 0 ? history.find(({ completed }) => completed)?.version || null : (common ?? target),
    target,
  };
}

/** `model` is the analysis's, cut to the window. */
export function buildReport(
  { cluster, inputs }: ClusterAnalysis,
  model: ClusterModel,
  judged: { findings: Finding[]; warnings: string[] },
  writers: Report['writers'],
): Report {
  const writes = sum(writers.map((writer) => writer.writes));
  const signals = summariseSignals(model, writes, sum(inputs.map(({ skipped }) => skipped)));
  return {
    schema: 1,
    cluster: { name: cluster.name, labels: cluster.labels, ...versionsOf(model) },
    range: { from: toRfc3339OrNull(model.range?.from), to: toRfc3339OrNull(model.range?.to) },
    verdict: buildVerdict(judged.findings, signals),
    signals,
    assumptions: uniq([...model.assumptions, ...inputs.flatMap(({ assumptions }) => assumptions)]).toSorted(),
    warnings: judged.warnings,
    inputs: inputs.toSorted(
      (a, b) => Number(a.format === 'passed over') - Number(b.format === 'passed over') || compareText(a.path, b.path),
    ),
    operators: model.operators.map(operatorEntry),
    writes,
    writers,
    findings: judged.findings,
  };
}
