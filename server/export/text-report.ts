// Renders a report for a terminal.
import { compact, partition, sortBy, sumBy } from 'es-toolkit';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import type { CaptureSummary, InputSummary, Note, Report } from '../../shared/domain/report';
import { PASSED_OVER_FORMAT } from '../../shared/domain/report-helpers';
import { distinctWriterNames } from '../../shared/domain/writes/writers';
import {
  TIME_BASIS_TEXT,
  formatCaptureCoverage,
  formatCaptureProblems,
  formatCaptureTime,
} from '../../shared/format/capture-text';
import { COUNTED_WRITES_CAVEAT, listBusiestCountedWriters } from '../../shared/format/counted-text';
import { formatUpdateHeadline, listUpdateDetails } from '../../shared/format/incident-text';
import { formatReportScope, formatVerdict, listInputProblems } from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/values';
import { groupBy } from '../../shared/lib/lists';
import {
  formatListItem,
  formatOmitted,
  formatSection,
  formatTable,
  toPrintable,
  wrapText,
  type Paint,
} from './terminal-text';
import { renderIncidents } from './text-incidents';

/** How many items of each list are shown. */
const MAX_SHOWN = { infos: 8, writers: 8, inputs: 8, problems: 10 };

/** A table of the operators with a warning, a transition or a bad condition. The others are only counted. */
function formatOperatorLines({ operators, findings }: Report): string[] {
  const withWarning = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ operator }) => operator));
  const rows = operators.flatMap(({ name, version, conditions, transitions }) => {
    const transitionCount = sumBy(CORE_CONDITIONS, ({ type }) => transitions[type] ?? 0);
    const hasBadStatus = CORE_CONDITIONS.some(({ type, badStatus }) => conditions[type]?.status === badStatus);
    const statuses = CORE_CONDITIONS.map(({ type }) => conditions[type]?.status ?? '-');
    const isListed = withWarning.has(name) || transitionCount > 0 || hasBadStatus;
    return isListed ? [[name, version ?? '-', ...statuses, transitionCount]] : [];
  });
  const lines = formatTable(['NAME', 'VERSION', 'AVAILABLE', 'PROGRESSING', 'DEGRADED', 'TRANSITIONS'], rows);
  const others = formatCount(operators.length - rows.length, rows.length > 0 ? 'other operator' : 'operator');
  if (operators.length > rows.length) lines.push(`  ${others} with no bad condition, transition or warning.`);
  return lines;
}

function formatWriterLines({ writers }: Report): string[] {
  const busiest = writers.slice(0, MAX_SHOWN.writers);
  const names = distinctWriterNames(busiest);
  const rows = busiest.map(({ writes, conflicts }, index) => [names[index] ?? '', writes, conflicts]);
  return [...formatTable(['WRITER', 'WRITES', '409s'], rows), ...formatOmitted(writers.length - rows.length, 'writer')];
}

function formatCountedWriterLines(report: Report): string[] {
  const { rows, omitted } = listBusiestCountedWriters(report);
  if (rows.length === 0) return [];
  const table = formatTable(['USER', 'WRITES', 'BUSIEST RESOURCE'], rows);
  return [wrapText(COUNTED_WRITES_CAVEAT, '  '), ...table, ...formatOmitted(omitted, 'user')];
}

const formatNote = ({ at, author, text }: Note): string =>
  formatListItem(`${compact([at, author]).join(', ')}: ${text}`);

/** One line with the totals of inputs that have the same format. */
function formatInputTotals(label: string, inputs: readonly InputSummary[]): string {
  const total = (field: 'records' | 'skipped' | 'ignored'): number => sumBy(inputs, (input) => input[field]);
  const parts = [formatCount(total('records'), 'record')];
  if (total('skipped') > 0) parts.push(`${total('skipped')} unreadable`);
  if (total('ignored') > 0) parts.push(`${formatCount(total('ignored'), 'line')} of other text`);
  return toPrintable(`  ${label} (${inputs[0]?.format}): ${parts.join(', ')}`);
}

/** One line per file, or per format if there are many. Files in a folder that hold nothing of use are "passed over". */
export function formatInputLines(inputs: readonly InputSummary[]): string[] {
  const [passedOver, files] = partition(inputs, ({ format }) => format === PASSED_OVER_FORMAT);
  const byFormat = [...groupBy(files, ({ format }) => format).values()];
  const lines =
    files.length > MAX_SHOWN.inputs
      ? byFormat.map((group) => formatInputTotals(formatCount(group.length, 'file'), group))
      : files.map((file) => formatInputTotals(file.path, [file]));
  return [...lines, ...passedOver.map(({ path }) => `  Passed over: ${toPrintable(path)}`)];
}

export const formatCaptureLines = (captures: readonly CaptureSummary[]): string[] =>
  captures.flatMap((capture) => {
    const time = `${formatCaptureTime(capture)} (${TIME_BASIS_TEXT[capture.timeBasis]})`;
    const details = compact([time, formatCaptureCoverage(capture), formatCaptureProblems(capture)]);
    return [`${capture.id}: ${capture.name}`, ...details.map((detail) => `  ${detail}`)].map((line) =>
      toPrintable(line),
    );
  });

export function formatProblemLines(inputs: readonly InputSummary[]): string[] {
  const problems = listInputProblems(inputs);
  const lines = problems.slice(0, MAX_SHOWN.problems).map((problem) => `  ${toPrintable(problem)}`);
  return [...lines, ...formatOmitted(problems.length - lines.length, 'problem')];
}

export function renderTextReport(report: Report, paint: Paint): string {
  const { verdict, update, inputs, warnings: knownIssueProblems } = report;
  // What is unhealthy now must not be crowded out by remarks on wording.
  const infos = sortBy(
    report.findings.filter(({ severity }) => severity === 'info'),
    [({ ongoing, condition }) => !(ongoing && condition)],
  );
  const headline = paint(verdict.level, paint('bold', wrapText(formatVerdict(verdict).join(''), '')));
  let text = `${headline}\n${paint('dim', formatReportScope(report, toPrintable))}\n`;
  if (update)
    text += formatSection(
      paint,
      toPrintable(formatUpdateHeadline(update)),
      listUpdateDetails(update).map(formatListItem),
    );
  text += renderIncidents(report, paint);
  const infoLines = infos.slice(0, MAX_SHOWN.infos).map(({ kind, summary }) => formatListItem(`${kind}: ${summary}`));
  const sections = {
    'For information': [...infoLines, ...formatOmitted(infos.length - infoLines.length, 'note')],
    Notes: (report.notes ?? []).map(formatNote),
    Operators: formatOperatorLines(report),
    Writers: formatWriterLines(report),
    'Busiest users': formatCountedWriterLines(report),
    'What the data cannot show': verdict.blindSpots.map(({ missing, command }) => `  ${missing}\n    ${command}`),
    Assumptions: report.assumptions.map((assumption) => wrapText(assumption, '  ')),
    'Known issues': knownIssueProblems.map((problem) => wrapText(problem, '  ')),
    Captures: report.captures.length > 1 ? formatCaptureLines(report.captures).map((line) => `  ${line}`) : [],
    Inputs: formatInputLines(inputs),
    'Not read': formatProblemLines(inputs),
  };
  for (const [title, lines] of Object.entries(sections)) text += formatSection(paint, title, lines);
  return text;
}
