import type { CollectorStatus, Overview } from '../../shared/api/responses';
import { CORE_CONDITIONS, conditionIntervals, type ClusterModel } from '../../shared/domain/model';
import { enclosingSpan, spanContains, spansOverlap, type Span } from '../../shared/lib/spans';
import { DAY, HOUR, SECOND } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';

/** A snapshot reaches back to the install. The axis starts where something was watched, changed or began to go wrong. */
function focusOf({ range, coverage, operators, clusterVersion: release, notes }: ClusterModel): Span | null {
  if (!range) return null;
  const runs = operators.flatMap((operator) =>
    CORE_CONDITIONS.flatMap(({ type, badStatus: bad }) =>
      conditionIntervals(operator, type).map((run) => ({ run, bad })),
    ),
  );
  const watched = enclosingSpan([...coverage.writes, ...coverage.conditions].flatMap(({ from, to }) => [from, to]));
  const changes = runs.filter(({ run }) => run.changed).map(({ run }) => run.from);
  const recent = [
    release?.history[0]?.from,
    notes[0]?.at,
    ...runs.filter(({ run, bad }) => run.status === bad).map(({ run }) => run.from),
  ].filter((at) => at && at > range.to - DAY);
  const from =
    enclosingSpan(
      watched && watched.to > watched.from ? [watched.from, ...changes] : changes.length > 0 ? changes : recent,
    )?.from ?? range.to - HOUR;
  const lead = watched?.from === from ? 0 : Math.max(Math.round((range.to - from) / 20), SECOND);
  return { from: Math.max(range.from, from - lead), to: range.to };
}

export function buildOverview(
  { analysis: { cluster }, window, model, report }: WindowReport,
  collectors: CollectorStatus[] = [],
): Overview {
  return {
    report,
    nextSteps: Object.fromEntries(
      report.findings.map(({ id, nextStep }) => {
        const [advice = '', command = ''] = nextStep.split(/: (?=oc )/, 2);
        return [id, { advice, command }];
      }),
    ),
    window: model.range,
    focus: focusOf(model),
    operators: model.operators.map(({ name, conditions, versions }) => ({
      name,
      // No page shows a run's audit ID, and being random they would be half of the gzipped answer.
      conditions: conditions.map(({ type, intervals: runs }) => ({
        type,
        runs: runs.map((run) => ({ ...run, auditId: undefined })),
      })),
      versions,
    })),
    history: model.clusterVersion?.history ?? [],
    coverage: model.coverage,
    pins: cluster.pins.filter((pin) => (pin.at === null ? spansOverlap(pin, window) : spanContains(window, pin.at))),
    live: cluster.live,
    collectors,
  };
}
