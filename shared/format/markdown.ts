// Renders a report as Markdown that is safe to paste into a bug tracker.
import { compact } from 'es-toolkit';
import { isBugUrl } from '../domain/bug-reference';
import type { LogExcerpt } from '../domain/log-excerpts';
import type { Finding, Incident, Remedy, Report, Tie, UpdateProgress } from '../domain/report';
import { pairIncidentsWithFindings } from '../domain/report-helpers';
import { COUNTED_WRITES_CAVEAT, listBusiestCountedWriters } from './counted-text';
import { MAX_COMMENT_LENGTH, PARAGRAPH_BREAK, fitParagraphs, type Paragraph } from './fit-paragraphs';
import {
  findUnquotedMessage,
  formatIncidentFacts,
  formatNextStep,
  formatUpdateHeadline,
  listExcerptLines,
  listUpdateDetails,
  repeatsCondition,
} from './incident-text';
import { escapeMarkdown, formatCode, formatLink, formatYamlBlock } from './markdown-syntax';
import { VERDICT_LABELS, formatRange, formatReportScope, formatThresholds, listInputProblems } from './report-text';
import { formatCount, formatList, formatNumber, truncate } from './values';

/** These limits keep the text short enough for a comment. */
const MAX_EVIDENCE_LINES = 6;
const MAX_EVIDENCE_LENGTH = 300;
const MAX_MESSAGE_LENGTH = 700;
const MAX_TIES = 10;
const MAX_INPUT_PROBLEMS = 10;
const MAX_SENTENCE_LENGTH = 1500;
/** When the text is too long, so many incidents get their title before any gets its details. */
const LEADING_INCIDENTS = 20;
const MAX_CAVEATS_LENGTH = 4000;
/** The room that is kept for the paragraph which says what was left out. */
const NOTICE_LENGTH = 500;

/** The order in which paragraphs get room. */
const RANKS = { verdict: 0, caveats: 1, leadingTitle: 2, start: 3, otherFinding: 4, rest: 5 };

const formatSentence = (text: string): string => escapeMarkdown(truncate(text, MAX_SENTENCE_LENGTH));
const formatMessage = (text: string): string => formatCode(truncate(text, MAX_MESSAGE_LENGTH));
const formatOmitted = (count: number, noun: string): string[] =>
  count > 0 ? [`  - and ${formatCount(count, `more ${noun}`)}`] : [];

const formatExcerpt = (excerpt: LogExcerpt, line: number): string[] =>
  listExcerptLines(excerpt, line).map((text) => `    - ${formatCode(truncate(text, MAX_EVIDENCE_LENGTH))}`);

function formatEvidence(record: Finding['evidence'][number], condition?: Finding['condition']): string[] {
  const { path, line, at, text, excerpt } = record;
  const quote = !repeatsCondition(record, condition) && formatCode(truncate(text, MAX_EVIDENCE_LENGTH));
  return [
    `  - ${compact([formatCode(`${path}:${line}`), at, quote]).join(' ')}`,
    ...(excerpt ? formatExcerpt(excerpt, line) : []),
  ];
}

const renderRemedy = ({ writer, advice, snippet, documentation }: Remedy): string[] =>
  compact([
    `**Remedy for ${escapeMarkdown(writer)}:** ${escapeMarkdown(advice)} ${formatLink('Documentation', documentation)}`,
    snippet && formatYamlBlock(snippet),
  ]);

const formatBug = (bug: string): string => (isBugUrl(bug) ? formatLink('known', bug) : `known: ${escapeMarkdown(bug)}`);

const formatFindingHeading = ({ kind, severity, confidence, known }: Finding): string =>
  `##### ${kind} (${severity}, ${confidence})${known ? `, ${formatBug(known.bug)}` : ''}`;

function renderFinding(finding: Finding): string {
  const { summary, actors, evidence, nextStep, condition, during = [] } = finding;
  const thresholds = formatThresholds(finding);
  const details = [`- When: ${[formatRange(finding), ...during.map(escapeMarkdown)].join('; ')}`];
  const message = findUnquotedMessage(finding);
  if (message) details.push(`- Message: ${formatMessage(message)}`);
  if (actors.length > 0) details.push(`- Writers: ${actors.map(formatCode).join(', ')}`);
  details.push(`- Next: ${escapeMarkdown(nextStep)}`);
  if (thresholds) details.push(`- Thresholds: ${escapeMarkdown(thresholds)}`);
  details.push(
    '- Evidence:',
    ...evidence.slice(0, MAX_EVIDENCE_LINES).flatMap((record) => formatEvidence(record, condition)),
    ...formatOmitted(evidence.length - MAX_EVIDENCE_LINES, 'record'),
  );
  const remedies = (finding.remedies ?? []).flatMap(renderRemedy);
  return [formatFindingHeading(finding), escapeMarkdown(summary), details.join('\n').trimEnd(), ...remedies].join(
    PARAGRAPH_BREAK,
  );
}

const renderFindingBriefly = (finding: Finding): string =>
  [
    formatFindingHeading(finding),
    formatSentence(finding.summary),
    `- Next: ${formatSentence(finding.nextStep)}\n- Its details and evidence are left out.`,
  ].join(PARAGRAPH_BREAK);

/** A paragraph that stands for an incident or a finding is counted if it is left out. */
type ReportParagraph = Paragraph & { standsFor?: 'incident' | 'finding' };

const toFindingParagraph = (finding: Finding, rank: number, heading?: Paragraph): ReportParagraph => ({
  text: renderFinding(finding),
  brief: renderFindingBriefly(finding),
  rank,
  heading,
  standsFor: 'finding',
});

function formatTie({ text, confidence, evidence: [source] }: Tie): string {
  return `  - ${escapeMarkdown(text)} (${compact([confidence, source && formatCode(`${source.path}:${source.line}`)]).join(', ')})`;
}

/** An incident without ties is one object, and its findings say it all. */
function renderIncident(incident: Incident, findings: readonly Finding[], index: number): ReportParagraph[] {
  const { title, start, message, nextStep, ties } = incident;
  const overview = compact([
    `- Start at: ${formatCode(start)}`,
    message && `- ${escapeMarkdown(message.subject)} says: ${formatMessage(message.text)}`,
    `- Next: ${escapeMarkdown(formatNextStep(nextStep))}`,
    '- Ties:',
    ...ties.slice(0, MAX_TIES).map(formatTie),
    ...formatOmitted(ties.length - MAX_TIES, 'tie'),
  ]);
  const isLeading = index < LEADING_INCIDENTS;
  const heading: ReportParagraph = {
    text: [`#### ${index + 1}. ${escapeMarkdown(title)}`, formatIncidentFacts(incident)].join(PARAGRAPH_BREAK),
    rank: isLeading ? RANKS.leadingTitle : RANKS.rest,
    standsFor: 'incident',
  };
  const [startRank, otherRank] = isLeading ? [RANKS.start, RANKS.otherFinding] : [RANKS.rest, RANKS.rest];
  return compact([
    heading,
    ties.length > 0 && { text: overview.join('\n'), rank: startRank, heading },
    ...findings.map((finding, place) => toFindingParagraph(finding, place === 0 ? startRank : otherRank, heading)),
  ]);
}

const renderUpdate = (update: UpdateProgress): string =>
  [
    `**${escapeMarkdown(formatUpdateHeadline(update))}**`,
    '',
    ...listUpdateDetails(update).map((line) => `- ${escapeMarkdown(line)}`),
  ].join('\n');

function renderCountedWriters(report: Report): string {
  const { rows, omitted } = listBusiestCountedWriters(report);
  if (rows.length === 0) return '';
  const items = rows.map(
    ([user, writes, resource]) =>
      `- ${formatCode(user)}: ${formatCount(writes, 'write')}, most often to ${formatCode(resource)}`,
  );
  if (omitted > 0) items.push(`- and ${formatCount(omitted, 'more user')}`);
  return ['#### Busiest users', COUNTED_WRITES_CAVEAT, items.join('\n')].join('\n\n');
}

/** Many of them must not crowd out the findings. */
function renderCaveats({ verdict: { blindSpots }, assumptions, warnings, inputs }: Report): string {
  const problems = listInputProblems(inputs);
  const sentences = [...assumptions, ...warnings, ...problems.slice(0, MAX_INPUT_PROBLEMS)];
  const items = [
    ...blindSpots.map(({ missing, command }) => `- ${escapeMarkdown(missing)} Collect it with ${formatCode(command)}.`),
    ...sentences.map((caveat) => `- ${formatSentence(caveat)}`),
  ];
  if (items.length === 0) return '';
  const paragraphs = items.map((text) => ({ text, rank: RANKS.caveats }));
  const lines = [...fitParagraphs(paragraphs, MAX_CAVEATS_LENGTH).values()];
  const omitted = items.length - lines.length + Math.max(0, problems.length - MAX_INPUT_PROBLEMS);
  if (omitted > 0) lines.push(`- and ${formatNumber(omitted)} more, which the HTML and JSON reports list`);
  return `#### Limits of the data${PARAGRAPH_BREAK}${lines.join('\n')}`;
}

function describeShortening(omitted: readonly ReportParagraph[]): string {
  const counts = (['incident', 'finding'] as const).flatMap((noun) => {
    const { length } = omitted.filter(({ standsFor }) => standsFor === noun);
    return length > 0 ? formatCount(length, noun) : [];
  });
  return (
    `**Shortened to fit a bug tracker.** Left out: ${formatList([...counts, 'some details'])}. For the whole report, ` +
    'attach the file from `flapscope report --format html` or `--format json`, or from **Share and export**.'
  );
}

/** Joins the paragraphs. If they are too long for a comment, the notice on what is left out follows the verdict. */
function joinParagraphs(opening: readonly Paragraph[], body: readonly ReportParagraph[]): string {
  const all = [...opening, ...body];
  const whole = `${all.map(({ text }) => text).join(PARAGRAPH_BREAK)}\n`;
  if (whole.length <= MAX_COMMENT_LENGTH) return whole;
  const kept = fitParagraphs(all, MAX_COMMENT_LENGTH - NOTICE_LENGTH);
  const listKept = (paragraphs: readonly Paragraph[]) => paragraphs.flatMap((paragraph) => kept.get(paragraph) ?? []);
  const notice = describeShortening(body.filter((paragraph) => !kept.has(paragraph)));
  return `${[...listKept(opening), notice, ...listKept(body)].join(PARAGRAPH_BREAK)}\n`;
}

const toParagraphs = (rank: number, ...texts: (string | false | null | undefined)[]): Paragraph[] =>
  compact(texts).map((text) => ({ text, rank }));

/** Renders the whole report or, with `only`, one of its findings. `url` adds a link to the dashboard. */
export function renderMarkdownReport(report: Report, { url, only }: { url?: string; only?: Finding } = {}): string {
  const { cluster, verdict, findings, update } = report;
  const infoCount = only ? 0 : findings.filter(({ severity }) => severity === 'info').length;
  const opening = toParagraphs(
    RANKS.verdict,
    `### ${escapeMarkdown(cluster.name)}: ${VERDICT_LABELS[verdict.level]}`,
    !only && `**Verdict:** ${formatSentence(verdict.headline)}`,
    `Cluster: ${formatReportScope(report, formatSentence)}`,
  );
  return joinParagraphs(opening, [
    ...toParagraphs(RANKS.leadingTitle, !only && update && renderUpdate(update)),
    ...(only
      ? [toFindingParagraph(only, RANKS.start)]
      : pairIncidentsWithFindings(report).flatMap((pair, index) =>
          renderIncident(pair.incident, pair.findings, index),
        )),
    ...toParagraphs(RANKS.caveats, infoCount > 0 && `Left out: ${formatCount(infoCount, 'finding')} of severity info.`),
    ...toParagraphs(RANKS.otherFinding, !only && renderCountedWriters(report)),
    ...toParagraphs(RANKS.caveats, renderCaveats(report), url && formatLink('Open in Flapscope', url)),
  ]);
}
