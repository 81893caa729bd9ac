// Renders the comparison of two reports, for a terminal or as Markdown.
import { compact } from 'es-toolkit';
import type { Comparison } from '../../shared/api/compare-responses';
import { MAX_COMMENT_LENGTH, fitParagraphs } from '../../shared/format/fit-paragraphs';
import { escapeMarkdown } from '../../shared/format/markdown-syntax';
import {
  COMPARISON_LABELS,
  formatClusterVersion,
  formatDamage,
  formatRange,
  formatRate,
} from '../../shared/format/report-text';
import { formatCount, truncate } from '../../shared/format/values';
import { groupBy } from '../../shared/lib/lists';
import { formatListItem, formatSection, formatTable, toPrintable, type Paint } from './terminal-text';

const MAX_RATES = 10;
const MAX_CELL_LENGTH = 1500;
const MAX_RATES_LENGTH = 5000;
/** The room that is kept for a table's header, and for the sentence on its omitted rows. */
const TABLE_FRAME_LENGTH = 300;
const NO_FINDINGS = 'Neither side has a finding of severity warning or critical.';

const describeSide = ({ cluster, range, signals }: Comparison['before']): string =>
  compact([`${cluster.name} (${formatClusterVersion(cluster)}, ${formatRange(range)})`, formatDamage(signals)]).join(
    '. ',
  );

const buildRateRows = (rates: Comparison['rates']): string[][] =>
  rates.slice(0, MAX_RATES).map(({ manager, before, after }) => [manager, formatRate(before), formatRate(after)]);

function describeOmittedRates({ rates, omittedRates }: Pick<Comparison, 'rates' | 'omittedRates'>): string[] {
  const count = Math.max(0, rates.length - MAX_RATES) + omittedRates;
  return count > 0 ? [`Not listed: ${formatCount(count, 'manager')} whose rate changed less.\n`] : [];
}

export function renderComparisonText(
  { before, after, findings, rates, omittedRates }: Comparison,
  paint: Paint,
): string {
  let text = `Before: ${toPrintable(describeSide(before))}\nAfter:  ${toPrintable(describeSide(after))}\n`;
  if (findings.length === 0) text += `\n${NO_FINDINGS}\n`;
  for (const [status, group] of groupBy(findings, (finding) => finding.status)) {
    const items = group.map(({ kind, summary, note }) => formatListItem(`${kind}: ${summary} ${note}`.trim()));
    text += formatSection(paint, COMPARISON_LABELS[status], items);
  }
  const rateTable = formatTable(['MANAGER', 'BEFORE', 'AFTER'], buildRateRows(rates));
  return (
    text +
    formatSection(paint, 'Writes per minute of coverage', rateTable) +
    describeOmittedRates({ rates, omittedRates }).join('')
  );
}

const formatMarkdownCell = (text: string): string => escapeMarkdown(truncate(text, MAX_CELL_LENGTH));

/** Rows that have no room in `maxLength` are counted below the table. */
function formatMarkdownTable(header: string[], rows: string[][], maxLength: number): string {
  const all = rows.map((row) => ({ text: `| ${row.map(formatMarkdownCell).join(' | ')} |\n`, rank: 0 }));
  const kept = [...fitParagraphs(all, maxLength).values()];
  const table = `| ${header.join(' | ')} |\n|${' --- |'.repeat(header.length)}\n${kept.join('')}`;
  if (kept.length === all.length) return table;
  const omitted = formatCount(all.length - kept.length, 'row');
  return `${table}\n**Shortened to fit a bug tracker.** Left out: ${omitted}. \`--format json\` lists all.\n`;
}

export function renderComparisonMarkdown({ before, after, findings, rates, omittedRates }: Comparison): string {
  const sides = [
    `- **Before:** ${formatMarkdownCell(describeSide(before))}`,
    `- **After:** ${formatMarkdownCell(describeSide(after))}\n`,
  ];
  const rateTable = formatMarkdownTable(
    ['Writes per minute', 'Before', 'After'],
    buildRateRows(rates),
    MAX_RATES_LENGTH,
  );
  const ending = [...(rates.length > 0 ? [rateTable] : []), ...describeOmittedRates({ rates, omittedRates })];
  const room = MAX_COMMENT_LENGTH - [...sides, ...ending].join('\n').length - TABLE_FRAME_LENGTH;
  const rows = findings.map((row) => [COMPARISON_LABELS[row.status], row.kind, `${row.summary} ${row.note}`]);
  const table =
    findings.length > 0 ? formatMarkdownTable(['Status', 'Kind', 'Finding'], rows, room) : `${NO_FINDINGS}\n`;
  return [...sides, table, ...ending].join('\n');
}
