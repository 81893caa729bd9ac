// A bug report on one finding across many CI runs, as Markdown that is safe to paste into a bug tracker.
import { compact } from 'es-toolkit';
import type { AffectedRun, FleetFindingView } from '../api/fleet-finding-responses';
import {
  describeLaterRuns,
  describeLeftOut,
  formatFindingDuration,
  formatFleetFindingHeadline,
  listNamedShares,
  type Selectors,
} from './fleet-finding-text';
import { escapeMarkdown, formatCode, formatLink } from './markdown-syntax';
import { describeShiftEvidence, formatDayWithYear, formatShift } from './rate-text';
import { formatProportion, formatRange } from './report-text';
import { formatCount } from './values';

const MAX_LISTED = 10;

/** The absolute addresses of the finding's page, and of the finding in one run. */
type Links = { page: string; toRun: (run: AffectedRun) => string };

function renderSection(title: string, items: readonly string[]): string {
  if (items.length === 0) return '';
  const omitted = items.length > MAX_LISTED && `and ${items.length - MAX_LISTED} more`;
  const lines = compact([...items.slice(0, MAX_LISTED), omitted]).map((item) => `- ${item}`);
  return `#### ${title}\n\n${lines.join('\n')}`;
}

function listFacts(view: FleetFindingView, selectors: Selectors): string[] {
  const { change, daily, medianDuration } = view;
  const dated = view.runs.flatMap(({ at }) => at ?? []);
  const [first, last] = [dated.at(-1), dated[0]];
  const sentences = compact([
    `Selected: ${formatCount(view.selectedRuns, 'run')}${selectors.labels ? ` with ${selectors.labels}` : ''}, ${formatRange(view.range)}`,
    ...listNamedShares(view, selectors).map(({ name, share }) => `${name}: ${formatProportion(share)}`),
    change?.text,
    describeLeftOut(view),
    first && `First seen: ${formatDayWithYear(first)}`,
    last && `Last seen: ${formatDayWithYear(last)}. ${describeLaterRuns(view)}`,
    ...daily.shifts.map((shift) => `${formatShift(shift)}, ${describeShiftEvidence(shift)}`),
    medianDuration && `Median duration: ${formatFindingDuration(medianDuration)}`,
  ]);
  return [`Finding: ${formatCode(view.kind)} on ${formatCode(view.subject)}`, ...sentences.map(escapeMarkdown)];
}

export function renderFleetBugReport(view: FleetFindingView, selectors: Selectors, links: Links): string {
  const labels = view.byLabel.flatMap(({ key, values }) =>
    values
      .filter(({ standsOut }) => standsOut)
      .map(
        ({ value, share }) =>
          `${value === null ? 'No ' : ''}${formatCode(compact([key, value]).join('='))}: ${formatProportion(share)}`,
      ),
  );
  const reasons = view.byReason
    .filter(({ reason, message }) => reason || message)
    .map(({ reason, runs, message }) => {
      const count = `${reason ? formatCode(reason) : 'No reason'} in ${formatCount(runs, 'run')}`;
      return message ? `${count}: ${formatCode(message)}` : count;
    });
  const runs = view.runs.map((run) =>
    compact([
      formatLink(escapeMarkdown(run.name), links.toRun(run)),
      run.at && formatDayWithYear(run.at),
      run.duration && formatFindingDuration(run.duration),
    ]).join(', '),
  );
  const paragraphs = compact([
    `### ${escapeMarkdown(formatFleetFindingHeadline(view, selectors))}`,
    view.summary && `In the latest run that shows it: ${escapeMarkdown(view.summary)}`,
    listFacts(view, selectors)
      .map((fact) => `- ${fact}`)
      .join('\n'),
    'Each share is of the runs that could have shown it, with a 95% interval. Days are in UTC.',
    renderSection('Labels that stand out', labels),
    renderSection('Reasons', reasons),
    renderSection('Affected runs, newest first', runs),
    formatLink('Open in Flapscope', links.page),
  ]);
  return `${paragraphs.join('\n\n')}\n`;
}
