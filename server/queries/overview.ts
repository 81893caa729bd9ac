// The cluster's page: the report, with the timelines that its charts draw.
import { omit, pick, uniq } from 'es-toolkit';
import type {
  BriefOverview,
  CollectorStatus,
  OperatorTimeline,
  Overview,
  SubjectTimeline,
  WholeFinding,
} from '../../shared/api/overview-responses';
import type { Operator } from '../../shared/domain/model';
import { FINDING_DETAILS } from '../../shared/domain/report-helpers';
import { UserError } from '../../shared/lib/errors';
import { spanContains, spansOverlap } from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { chooseFocus, listChartedSubjects } from '../evaluate/window/chart-focus';
import { toConditionRows } from './view-rows';

/** Most clusters have fewer findings than this, and their pages then need no further request to open one. */
const MAX_WHOLE_FINDINGS = 50;
const DETAIL_FIELDS = Object.keys(FINDING_DETAILS) as (keyof typeof FINDING_DETAILS)[];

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

/** Lists every finding, but keeps the details only of the first ones, in the order of their incidents. */
export function abridgeOverview(overview: Overview): BriefOverview {
  const { report, nextSteps } = overview;
  const ranked = [...report.incidents.flatMap(({ findings }) => findings), ...report.findings.map(({ id }) => id)];
  const wholeIds = new Set(uniq(ranked).slice(0, MAX_WHOLE_FINDINGS));
  const findings = report.findings.map((finding) =>
    wholeIds.has(finding.id) ? finding : omit(finding, DETAIL_FIELDS),
  );
  return { ...overview, report: { ...report, findings }, nextSteps: pick(nextSteps, [...wholeIds]) };
}

export function queryFinding({ report, nextSteps }: WindowReport, id: string): WholeFinding {
  const finding = report.findings.find((candidate) => candidate.id === id);
  if (!finding) throw new UserError(`There is no finding "${id}" in this window.`, 404);
  return { finding, nextStep: nextSteps[id] };
}
