import { byText, groupBy, maxBy, sum, unique } from '../../shared/lists';
import type { Model, Operator, Run } from '../../shared/model';
import type { Finding, Report } from '../../shared/report';
import { timeOrNull } from '../../shared/time';
import type { Analysis } from './analyse';
import { signalsOf, verdictOf } from './verdict';

function operatorEntry({ name, versions, conditions }: Operator): Report['operators'][number] {
  const byType = <T>(describe: (runs: Run[], last: Run) => T): Record<string, T> =>
    Object.fromEntries(
      conditions.flatMap(({ type, runs }) => runs.slice(-1).map((last) => [type, describe(runs, last)])),
    );
  return {
    name,
    version: versions.at(-1)?.version ?? null,
    conditions: byType((_, { status, reason, message, from }) => ({
      status,
      reason,
      message,
      since: timeOrNull(from),
    })),
    transitions: byType((runs) => runs.filter(({ changed }) => changed).length),
    unseenTransitions: byType((runs) => sum(runs.map(({ unseen }) => unseen))),
  };
}

/** The last version that was completed, or without a ClusterVersion the one that most operators have. */
function versionsOf({ release, operators }: Model): Pick<Report['cluster'], 'version' | 'target'> {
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
export function reportOf(
  { cluster, inputs }: Analysis,
  model: Model,
  judged: { findings: Finding[]; warnings: string[] },
  writers: Report['writers'],
): Report {
  const writes = sum(writers.map((writer) => writer.writes));
  const signals = signalsOf(model, writes, sum(inputs.map(({ skipped }) => skipped)));
  return {
    schema: 1,
    cluster: { name: cluster.name, labels: cluster.labels, ...versionsOf(model) },
    range: { from: timeOrNull(model.range?.from), to: timeOrNull(model.range?.to) },
    verdict: verdictOf(judged.findings, signals),
    signals,
    assumptions: unique([...model.assumptions, ...inputs.flatMap(({ assumptions }) => assumptions)]).toSorted(),
    warnings: judged.warnings,
    inputs: inputs.toSorted(
      (a, b) => Number(a.format === 'passed over') - Number(b.format === 'passed over') || byText(a.path, b.path),
    ),
    operators: model.operators.map(operatorEntry),
    writes,
    writers,
    findings: judged.findings,
  };
}
