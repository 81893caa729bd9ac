// How findings are put before people, in the page and in documents alike.
import type { Fleet } from '../api/responses';
import { FILTER_PARAMS } from '../api/routes';
import { parseRange } from '../domain/findings';
import type { Finding, InputSummary, Report, Verdict } from '../domain/report';
import { SECOND } from '../lib/time';
import { formatDuration, formatSpan } from './times';
import { formatCount } from './words';

export const VERDICT_LABELS: Record<Verdict['level'], string> = {
  critical: 'Critical',
  warning: 'Warning',
  clear: 'Nothing found',
  'no-signal': 'No signal',
};

export function formatRange(range: Report['range']): string {
  const span = parseRange(range);
  return span ? formatSpan(span) : 'no times in the data';
}

export function formatClusterVersion({ version, target }: Report['cluster']): string {
  return target && target !== version ? `${version ?? 'installing'} → ${target}` : (version ?? 'version unknown');
}

export function formatCoverage({
  signals,
  operators,
  writes,
}: Pick<Report, 'signals' | 'operators' | 'writes'>): string {
  const { conditionSeconds, writeSeconds } = signals;
  const watched =
    conditionSeconds > 0 ? ` watched for ${formatDuration(conditionSeconds * SECOND)}` : ', not watched over time';
  return [
    operators.length > 0 ? formatCount(operators.length, 'operator') + watched : 'no operator conditions',
    writeSeconds === null
      ? 'no audit log'
      : `${formatCount(writes, 'write')} in ${formatDuration(writeSeconds * SECOND)} of audit log`,
  ].join(' · ');
}

export function formatThresholds({ rule }: Finding): string {
  const words = (key: string): string => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return Object.entries(rule.thresholds)
    .map(
      ([key, value]) =>
        `${words(key)}: ${
          typeof value === 'number'
            ? value
            : Object.entries(value)
                .map((pair) => pair.join(' '))
                .join(', ')
        }`,
    )
    .join('; ');
}

/** Each problem as `file:line: cause`, and a count of those too many to list. */
export const listInputProblems = (inputs: readonly InputSummary[]): string[] =>
  inputs.flatMap(({ path, problems, skipped }) => [
    ...problems.map(({ line, message }) => `${path}:${line}: ${message}`),
    ...(skipped > problems.length
      ? [`${path}: ${formatCount(skipped - problems.length, 'more record')} could not be read`]
      : []),
  ]);

export const COMPARISON_LABELS = { new: 'New', unchanged: 'Unchanged', 'not-shown': 'Not shown', fixed: 'Fixed' };

export const formatRate = (rate: number | null): string =>
  rate === null ? 'no data' : String(Number(rate.toFixed(rate < 10 ? 2 : 0)));

export const formatPercent = (share: number): string => `${Number((100 * share).toFixed(share < 0.01 ? 2 : 1))}%`;

export function formatProportion(
  { hits, runs, low, high }: Fleet['findings'][number]['share'],
  interval = true,
): string {
  if (runs === 0) return 'no run could show it';
  return `${formatPercent(hits / runs)} (${hits} of ${runs}${interval ? `; ${formatPercent(low)}–${formatPercent(high)}` : ''})`;
}

/** The level's name, where the headline does not say it already, and the headline. */
export function formatVerdict({ level, headline }: Verdict): [lead: string, text: string] {
  return level === 'critical' || level === 'warning' ? [`${VERDICT_LABELS[level]}: `, headline] : ['', headline];
}

/** What a panel must say of itself where nothing around it does: that its data is made up, or filtered. */
export function formatPanelCaveats({ labels }: Report['cluster'], params: object): string {
  const filters = Object.entries(params).filter(([key, value]) => FILTER_PARAMS.some((name) => name === key) && value);
  return ('demo' in labels ? 'Made-up data · ' : '') + filters.map((pair) => `${pair.join('=')} · `).join('');
}
