// Puts the parts of a report into words, for the pages and the exported documents alike.
import { compact } from 'es-toolkit';
import type { Fleet } from '../api/fleet-responses';
import type { DataChanges, BriefOverview } from '../api/overview-responses';
import { FILTER_PARAMS } from '../api/routes';
import type { Finding, InputSummary, Report, Signals, Verdict } from '../domain/report';
import { parseRange } from '../domain/report-helpers';
import { SECOND, type Span } from '../lib/time';
import { formatSpan, type TimeZone } from './times';
import { formatCount, formatDecimal, formatDuration, formatList } from './values';

export const VERDICT_LABELS: Record<Verdict['level'], string> = {
  critical: 'Critical',
  warning: 'Warning',
  clear: 'Nothing found',
  'no-signal': 'No signal',
};
export const INCIDENT_GONE = 'The linked incident is not in this data or window.';
export const MASKING_CAVEAT =
  'Masking cannot recognise every name, such as one in a namespace or a note. Read the file before you publish it.';
export const COMPARISON_LABELS = { new: 'New', unchanged: 'Unchanged', 'not-shown': 'Not shown', fixed: 'Fixed' };

export function formatRange(range: Report['range'], zone?: TimeZone): string {
  const span = parseRange(range);
  return span ? formatSpan(span, zone) : 'no times in the data';
}

export function formatClusterVersion({ version, target, updating }: Report['cluster']): string {
  const start = version ?? (updating ? 'updating' : 'installing');
  return target && target !== version ? `${start} → ${target}` : (version ?? 'version unknown');
}

/** Says how much the data holds, as in `33 operators watched for 2 h · no audit log`. */
export function formatCoverage(report: Pick<Report, 'signals' | 'operators' | 'writes' | 'countedWrites'>): string {
  const { conditionSeconds, writeSeconds } = report.signals;
  const watched =
    conditionSeconds > 0 ? ` watched for ${formatDuration(conditionSeconds * SECOND)}` : ', not watched over time';
  const operatorCount = report.operators.length;
  const operators = operatorCount > 0 ? formatCount(operatorCount, 'operator') + watched : 'no operator conditions';
  const counted =
    report.countedWrites > 0 ? `, but at least ${formatCount(report.countedWrites, 'write')} counted by hour` : '';
  if (writeSeconds === null) return `${operators} · no audit log${counted}`;
  const writes = formatCount(report.writes, 'write');
  return `${operators} · ${writes} in ${formatDuration(writeSeconds * SECOND)} of audit log`;
}

/** Lists the thresholds of the finding's rule, as in `minutes: 30; minutes by operator: machine-config 90`. */
export function formatThresholds({ rule }: Finding): string {
  const thresholds = Object.entries(rule.thresholds).map(([key, value]) => {
    const label = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const values = typeof value === 'number' ? [value] : Object.entries(value).map((entry) => entry.join(' '));
    return `${label}: ${values.join(', ')}`;
  });
  return thresholds.join('; ');
}

/** Lists each problem as `file:line: cause`, and counts the unread records for which no problem was kept. */
export function listInputProblems(inputs: readonly InputSummary[]): string[] {
  return inputs.flatMap(({ path, problems, skipped }) => {
    const lines = problems.map(({ line, message }) => `${path}:${line}: ${message}`);
    const unlisted = skipped - problems.length;
    return unlisted > 0 ? [...lines, `${path}: ${formatCount(unlisted, 'more record')} could not be read`] : lines;
  });
}

export function formatRate(rate: number | null): string {
  if (rate === null) return 'no data';
  return formatDecimal(rate, rate < 10 ? 2 : 0);
}

export const formatPercent = (proportion: number): string =>
  `${formatDecimal(100 * proportion, proportion < 0.01 ? 2 : 1)}%`;

/** Says how many CI runs had a finding, as in `20% (2 of 10; 5.7%–51%)`. The range is the confidence interval. */
export function formatProportion({ hits, runs, low, high }: Fleet['findings'][0]['share'], withRange = true): string {
  if (runs === 0) return 'no run could show it';
  const range = withRange ? `; ${formatPercent(low)}–${formatPercent(high)}` : '';
  return `${formatPercent(hits / runs)} (${hits} of ${runs}${range})`;
}

/** The prefix names the level, unless the headline says it already. */
export function formatVerdict({ level, headline }: Verdict): [prefix: string, headline: string] {
  return level === 'critical' || level === 'warning' ? [`${VERDICT_LABELS[level]}: `, headline] : ['', headline];
}

/** An embedded panel has no page around it, so it must say itself that its data is made up or filtered. */
function formatPanelCaveats({ labels }: Report['cluster'], params: object): string {
  const filters = Object.entries(params).filter(([key, value]) => FILTER_PARAMS.some((name) => name === key) && value);
  return ('demo' in labels ? 'Made-up data · ' : '') + filters.map((filter) => `${filter.join('=')} · `).join('');
}

/** The title and captions of a panel that is shown on its own, as an embed or as a picture. */
export function formatPanelHeading(
  { report, changes }: BriefOverview,
  panel: string,
  axis: Span | null,
  params: object,
) {
  const time = panel !== 'summary' && axis ? formatSpan(axis) : formatRange(report.range);
  const subtitle = `${formatPanelCaveats(report.cluster, params)}${formatClusterVersion(report.cluster)} · ${time}`;
  return {
    title: `${report.cluster.name} · ${panel}`,
    captions: compact([subtitle, formatCoverage(report), formatChangesCaption(changes)]),
  };
}

/** One line on what a report is about. `escape` is applied to the version, which comes from the input. */
export const formatReportScope = (report: Report, escape: (text: string) => string): string =>
  `${escape(formatClusterVersion(report.cluster))} · ${formatRange(report.range)} · ${formatCoverage(report)}`;

/** Says in one short line how the data has changed since a link was made, or is empty if it has not. */
export const formatChangesCaption = ({ hasNewerData, removed, isUnknownRevision }: DataChanges): string =>
  compact([
    isUnknownRevision && 'The linked data is unknown, so this is the current data.',
    removed.length > 0 && `Removed since this was shared: ${formatList(removed)}.`,
    hasNewerData && 'Newer data is not shown.',
  ]).join(' ');

/** The notice that leads a verdict, or an empty string. A file's name is enough; the report lists its whole path. */
export function formatDamage({ damaged = [] }: Signals): string {
  if (damaged.length === 0) return '';
  const names = formatList(damaged.map((path) => path.slice(path.lastIndexOf('/') + 1)));
  return `${names} ${damaged.length === 1 ? 'is' : 'are'} cut off or damaged, so part of the data is missing.`;
}
