// The cluster's page: the report, with the timelines that its charts draw.
import type { CollectorStatus, OperatorTimeline, Overview, SubjectTimeline } from '../../shared/api/overview-responses';
import type { Operator } from '../../shared/domain/model';
import { spanContains, spansOverlap } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { chooseFocus, listChartedSubjects } from '../evaluate/window/chart-focus';
import { toConditionRows } from './view-rows';

const listSubjectTimelines = (windowReport: WindowReport): SubjectTimeline[] =>
  listChartedSubjects(windowReport).map((subject) => ({
    object: subject.object,
    subject: windowReport.analysis.naming.subjectName(subject.object),
    deletedAt: subject.deletedAt,
    conditions: toConditionRows(subject),
  }));

const toOperatorTimeline = (operator: Operator): OperatorTimeline => ({
  name: operator.name,
  deletedAt: operator.deletedAt,
  conditions: toConditionRows(operator),
  versions: operator.versions,
});

export function buildOverview(windowReport: WindowReport, collectors: CollectorStatus[] = []): Overview {
  const { analysis, window, model, report, nextSteps, changes } = windowReport;
  const { pins, live, revision } = analysis.cluster;
  const subjects = listSubjectTimelines(windowReport);
  return {
    report,
    revision,
    changes,
    nextSteps,
    window: model.range,
    focus: chooseFocus(windowReport),
    operators: model.operators.map(toOperatorTimeline),
    clusterVersion: model.clusterVersion && toOperatorTimeline(model.clusterVersion),
    subjects,
    context: model.context,
    history: model.clusterVersion?.history ?? [],
    coverage: model.coverage,
    // Users pin notes to moments, and time windows that they have shared and that retention must therefore keep.
    pins: pins.filter((pin) => (pin.at === null ? spansOverlap(pin, window) : spanContains(window, pin.at))),
    live,
    collectors,
  };
}
