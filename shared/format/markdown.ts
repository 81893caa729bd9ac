// Renders a report as Markdown that is safe to paste into a bug tracker.
import type { Finding, Report } from '../domain/report';
import { orderBySubject } from '../domain/report-helpers';
import { VERDICT_LABELS, formatRange, formatReportScope, formatThresholds, listInputProblems } from './report-text';
import { formatCount, truncate } from './values';

/** These limits keep the text short enough for a comment. */
const MAX_EVIDENCE_LINES = 6;
const MAX_EVIDENCE_LENGTH = 300;
const MAX_INPUT_PROBLEMS = 10;

const toOneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

/** Escapes text so that it cannot become markup, HTML, an automatic link or a mention. */
export const escapeMarkdown = (text: string): string =>
  toOneLine(text)
    .replace(/[\\`*_[\]|~#!$]|:(?=\/\/)|(?<=www)\./g, '\\$&')
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? '')
    .replaceAll('@', '@\u200b');

/** Formats inline code, between more backticks than it has in a row itself. */
function formatCode(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${toOneLine(text)} ${fence}` : `\`${toOneLine(text)}\``;
}

const percentEncode = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
const formatLink = (label: string, url: string): string => `[${label}](${url.replace(/[()<>\s]/g, percentEncode)})`;
const formatEvidence = ({ path, line, at, text }: Finding['evidence'][number]): string =>
  `  - ${formatCode(`${path}:${line}`)} ${at ?? ''} ${formatCode(truncate(text, MAX_EVIDENCE_LENGTH))}`;

function renderFinding(finding: Finding): string {
  const { kind, severity, confidence, summary, actors, evidence, known, nextStep } = finding;
  const heading = `#### ${kind} (${severity}, ${confidence})${known ? `, ${formatLink('known', known.bug)}` : ''}`;
  const thresholds = formatThresholds(finding);
  const details = [`- When: ${formatRange(finding)}`];
  if (actors.length > 0) details.push(`- Writers: ${actors.map(formatCode).join(', ')}`);
  details.push(`- Next: ${escapeMarkdown(nextStep)}`);
  if (thresholds) details.push(`- Thresholds: ${escapeMarkdown(thresholds)}`);
  details.push('- Evidence:', ...evidence.slice(0, MAX_EVIDENCE_LINES).map(formatEvidence));
  return [heading, escapeMarkdown(summary), details.join('\n')].join('\n\n');
}

function listCaveats({ verdict: { blindSpots }, assumptions, warnings, inputs }: Report): string[] {
  const problems = listInputProblems(inputs).slice(0, MAX_INPUT_PROBLEMS);
  return [
    ...blindSpots.map(({ missing, command }) => `- ${escapeMarkdown(missing)} Collect it with ${formatCode(command)}.`),
    ...[...assumptions, ...warnings, ...problems].map((caveat) => `- ${escapeMarkdown(caveat)}`),
  ];
}

/** Renders the whole report or, with `only`, one of its findings. `url` adds a link to the dashboard. */
export function renderMarkdownReport(report: Report, { url, only }: { url?: string; only?: Finding } = {}): string {
  const { cluster, verdict, findings } = report;
  const shown = only ? [only] : orderBySubject(findings.filter(({ severity }) => severity !== 'info'));
  const leftOut = only ? 0 : findings.length - shown.length;
  const caveats = listCaveats(report);
  const paragraphs = [
    `### ${escapeMarkdown(cluster.name)}: ${VERDICT_LABELS[verdict.level]}`,
    !only && `**Verdict:** ${escapeMarkdown(verdict.headline)}`,
    `Cluster: ${formatReportScope(report, escapeMarkdown)}`,
    ...shown.map(renderFinding),
    leftOut > 0 && `Left out: ${formatCount(leftOut, 'finding')} of severity info.`,
    caveats.length > 0 && `#### Limits of the data\n\n${caveats.join('\n')}`,
    url && formatLink('Open in Flapscope', url),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
