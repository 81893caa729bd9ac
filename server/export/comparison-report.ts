// Renders the comparison of two reports, for a terminal or as Markdown.
import { compact } from 'es-toolkit';
import type { Comparison } from '../../shared/api/compare-responses';
import { escapeMarkdown } from '../../shared/format/markdown';
import {
  COMPARISON_LABELS,
  formatClusterVersion,
  formatDamage,
  formatRange,
  formatRate,
} from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/values';
import { groupBy } from '../../shared/lib/lists';
import { formatListItem, formatSection, formatTable, toPrintable, type Paint } from './terminal-text';

const MAX_RATES = 10;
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

function formatMarkdownTable(header: string[], rows: string[][]): string {
  const body = rows.map((row) => `| ${row.map(escapeMarkdown).join(' | ')} |\n`).join('');
  return `| ${header.join(' | ')} |\n|${' --- |'.repeat(header.length)}\n${body}`;
}

export function renderComparisonMarkdown({ before, after, findings, rates, omittedRates }: Comparison): string {
  const rows = findings.map((row) => [COMPARISON_LABELS[row.status], row.kind, `${row.summary} ${row.note}`]);
  return [
    `- **Before:** ${escapeMarkdown(describeSide(before))}`,
    `- **After:** ${escapeMarkdown(describeSide(after))}\n`,
    findings.length > 0 ? formatMarkdownTable(['Status', 'Kind', 'Finding'], rows) : `${NO_FINDINGS}\n`,
    ...(rates.length > 0 ? [formatMarkdownTable(['Writes per minute', 'Before', 'After'], buildRateRows(rates))] : []),
    ...describeOmittedRates({ rates, omittedRates }),
  ].join('\n');
}
