import type { Comparison } from '../../shared/api/responses';
import { escapeMarkdown } from '../../shared/format/markdown';
import { COMPARISON_LABELS, formatClusterVersion, formatRange, formatRate } from '../../shared/format/report-text';
import { groupBy } from '../../shared/lib/lists';
import { section, table, toPrintable, wrap, type Paint } from './terminal-text';

const MOST_RATES = 10;
const NOTHING = 'Neither side has a finding of severity warning or critical.';

const sideOf = ({ cluster, range }: Comparison['before']): string =>
  `${cluster.name} (${formatClusterVersion(cluster)}, ${formatRange(range)})`;

const rateRows = ({ rates }: Comparison): string[][] =>
  rates.slice(0, MOST_RATES).map(({ manager, before, after }) => [manager, formatRate(before), formatRate(after)]);

export function renderComparisonText(comparison: Comparison, paint: Paint): string {
  const { before, after, findings, rates } = comparison;
  return [
    `Before: ${toPrintable(sideOf(before))}`,
    `After:  ${toPrintable(sideOf(after))}`,
    ...(findings.length === 0 ? ['', NOTHING] : []),
    ...[...groupBy(findings, ({ status }) => status)].flatMap(([status, some]) =>
      section(
        paint,
        COMPARISON_LABELS[status],
        some.map(({ kind, summary, note }) => wrap(`${kind}: ${summary} ${note}`.trim(), '  ', '    ')),
      ),
    ),
    ...section(
      paint,
      'Writes per minute of coverage',
      rates.length > 0 ? table([['MANAGER', 'BEFORE', 'AFTER'], ...rateRows(comparison)]) : [],
    ),
    '',
  ].join('\n');
}

export function renderComparisonMarkdown(comparison: Comparison): string {
  const { before, after, findings, rates } = comparison;
  const grid = (head: string[], rows: string[][]): string[] => [
    `| ${head.join(' | ')} |`,
    `|${' --- |'.repeat(head.length)}`,
    ...rows.map((row) => `| ${row.map(escapeMarkdown).join(' | ')} |`),
    '',
  ];
  return [
    `- **Before:** ${escapeMarkdown(sideOf(before))}`,
    `- **After:** ${escapeMarkdown(sideOf(after))}`,
    '',
    ...(findings.length > 0
      ? grid(
          ['Status', 'Kind', 'Finding'],
          findings.map(({ status, kind, summary, note }) => [COMPARISON_LABELS[status], kind, `${summary} ${note}`]),
        )
      : [NOTHING, '']),
    ...(rates.length > 0 ? grid(['Writes per minute', 'Before', 'After'], rateRows(comparison)) : []),
  ].join('\n');
}
