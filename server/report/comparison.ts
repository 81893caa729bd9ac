import { STATUS_NAMES, showRange, showRate, showVersion } from '../../shared/findings';
import { groupBy } from '../../shared/lists';
import { escapeMarkdown } from '../../shared/markdown';
import type { Comparison } from '../../shared/views';
import { printable, section, table, wrap, type Paint } from './text';

const MOST_RATES = 10;
const NOTHING = 'Neither side has a finding of severity warning or critical.';

const sideOf = ({ cluster, range }: Comparison['before']): string =>
  `${cluster.name} (${showVersion(cluster)}, ${showRange(range)})`;

const rateRows = ({ rates }: Comparison): string[][] =>
  rates.slice(0, MOST_RATES).map(({ manager, before, after }) => [manager, showRate(before), showRate(after)]);

export function comparisonText(comparison: Comparison, paint: Paint): string {
  const { before, after, findings, rates } = comparison;
  return [
    `Before: ${printable(sideOf(before))}`,
    `After:  ${printable(sideOf(after))}`,
    ...(findings.length === 0 ? ['', NOTHING] : []),
    ...[...groupBy(findings, ({ status }) => status)].flatMap(([status, some]) =>
      section(
        paint,
        STATUS_NAMES[status],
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

export function comparisonMarkdown(comparison: Comparison): string {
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
          findings.map(({ status, kind, summary, note }) => [STATUS_NAMES[status], kind, `${summary} ${note}`]),
        )
      : [NOTHING, '']),
    ...(rates.length > 0 ? grid(['Writes per minute', 'Before', 'After'], rateRows(comparison)) : []),
  ].join('\n');
}
