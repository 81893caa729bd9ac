// Makes the report on one window: cuts the model to it, applies the rules, and adds the verdict and the counts.
import { maxBy, pick, sortBy, sumBy, uniq } from 'es-toolkit';
import type { ClusterModel, Operator } from '../../shared/domain/model';
import type { Report } from '../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../shared/domain/report-helpers';
import { groupBy } from '../../shared/lib/lists';
import { toRfc3339OrNull, type Span } from '../../shared/lib/time';
import { clipModelToWindow } from '../model/clip-to-window';
import { applyRules, type RuleResults } from '../rules/apply-rules';
import type { Store } from '../store/store';
import type { ClusterAnalysis } from './cluster-analysis';
import { markKnownIssues } from './known-issues';
import { addPrecedingWrites } from './preceding-writes';
import type { Settings } from './settings';
import { summariseSignals } from './signals';
import { buildVerdict } from './verdict';

export interface Judgement extends Pick<RuleResults, 'nextSteps'> {
  /** The cluster's model, cut to the window. */
  model: ClusterModel;
  report: Report;
}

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
function findVersions({ clusterVersion, operators }: ClusterModel): Pick<Report['cluster'], 'version' | 'target'> {
  const target = clusterVersion?.versions.at(-1)?.version ?? null;
  const history = clusterVersion?.history ?? [];
  if (history.length > 0) return { version: history.find(({ completed }) => completed)?.version || null, target };
  const reported = operators.flatMap(({ versions }) => versions.at(-1)?.version ?? []);
  const commonest = maxBy([...groupBy(reported, (version) => version)], ([, group]) => group.length)?.[0];
  return { version: commonest ?? target, target };
}

export async function judgeWindow(
  store: Store,
  { cluster, inputs, naming, model: wholeModel }: ClusterAnalysis,
  window: Span,
  { thresholds, knownIssues }: Settings,
): Promise<Judgement> {
  const writers = await store.countWritesPerWriter(cluster.key, window, { heartbeats: true });
  const writes = sumBy(writers, (writer) => writer.writes);
  const model = clipModelToWindow(wholeModel, window);
  const { findings: fromRules, nextSteps } = applyRules(model, thresholds, naming);
  const withWrites = await addPrecedingWrites(store, cluster.key, model, fromRules);
  const { findings, warnings } = markKnownIssues(withWrites, knownIssues);
  const signals = summariseSignals(model, writes, inputs);
  const report: Report = {
    schema: 1,
    cluster: { name: cluster.name, labels: cluster.labels, ...findVersions(model) },
    range: { from: toRfc3339OrNull(model.range?.from), to: toRfc3339OrNull(model.range?.to) },
    verdict: buildVerdict(findings, signals),
    signals,
    assumptions: uniq([...model.assumptions, ...inputs.flatMap(({ assumptions }) => assumptions)]).toSorted(),
    warnings,
    inputs: sortBy(inputs, [({ format }) => format === PASSED_OVER_FORMAT, 'path']),
    operators: model.operators.map(reportOperator),
    writes,
    writers,
    findings,
  };
  return { model, report, nextSteps };
}
