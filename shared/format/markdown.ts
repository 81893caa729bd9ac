import { orderBySubject } from '../domain/findings';
import type { Finding, Report } from '../domain/report';
import {
  VERDICT_LABELS,
  formatClusterVersion,
  formatCoverage,
  formatRange,
  formatThresholds,
  listInputProblems,
} from './report-text';
import { formatCount, truncate } from './words';

const MOST_EVIDENCE = 6;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

/** Text that stays text: no markup, no HTML, no automatic link and no mention. */
export const escapeMarkdown = (text: string): string =>
  oneLine(text)
    .replace(/[\\`*_[\]|~#!$]|:(?=\/\/)|(?<=www)\./g, '\\$&')
    .replace(/[&<>]/g, (mark) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[mark] ?? '')
    .replaceAll('@', '@\u200b');

/** Inline code, in a fence longer than any inside it. */
function code(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${oneLine(text)} ${fence}` : `\`${oneLine(text)}\``;
}

const link = (label: string, url: string): string =>
  `[${label}](${url.replace(/[()<>\s]/g, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, '0')}`)})`;

function findingLines(finding: Finding): string[] {
  const { kind, severity, confidence, summary, actors, evidence, known, nextStep } = finding;
  const thresholds = formatThresholds(finding);
  return [
    `#### ${kind} (${severity}, ${confidence})${known ? `, ${link('known', known.bug)}` : ''}`,
    '',
    escapeMarkdown(summary),
    '',
    `- When: ${formatRange(finding)}`,
    ...(actors.length > 0 ? [`- Writers: ${actors.map(code).join(', ')}`] : []),
    `- Next: ${escapeMarkdown(nextStep)}`,
    ...(thresholds ? [`- Thresholds: ${escapeMarkdown(thresholds)}`] : []),
    '- Evidence:',
    ...evidence
      .slice(0, MOST_EVIDENCE)
      .map(({ path, line, at, text }) => `  - ${code(`${path}:${line}`)} ${at ?? ''} ${code(truncate(text, 300))}`),
    '',
  ];
}

/** A bug comment: the whole report, or with `only` one finding of it. */
export function renderMarkdownReport(report: Report, { url, only }: { url?: string; only?: Finding } = {}): string {
  const shown = only ? [only] : orderBySubject(report.findings.filter(({ severity }) => severity !== 'info'));
  const notes = only ? 0 : report.findings.length - shown.length;
  const caveats = [
    ...report.verdict.blindSpots.map(
      ({ missing, command }) => `${escapeMarkdown(missing)} Collect it with ${code(command)}.`,
    ),
    ...[...report.assumptions, ...report.warnings, ...listInputProblems(report.inputs).slice(0, 10)].map(
      escapeMarkdown,
    ),
  ];
  return [
    `### ${escapeMarkdown(report.cluster.name)}: ${VERDICT_LABELS[report.verdict.level]}`,
    '',
    ...(only ? [] : [`**Verdict:** ${escapeMarkdown(report.verdict.headline)}`, '']),
    `Cluster: ${escapeMarkdown(formatClusterVersion(report.cluster))} · ${formatRange(report.range)} · ${formatCoverage(report)}`,
    '',
    ...shown.flatMap(findingLines),
    ...(notes > 0 ? [`Left out: ${formatCount(notes, 'finding')} of severity info.`, ''] : []),
    ...(caveats.length > 0 ? ['#### Limits of the data', '', ...caveats.map((caveat) => `- ${caveat}`), ''] : []),
    ...(url ? [link('Open in Flapscope', url), ''] : []),
  ].join('\n');
}
