// How findings are put before people, in the page and in documents alike.
import { groupBy } from './lists';
import type { Finding, Input, Report, Verdict } from './report';
import { count } from './text';
import { parseTime, showDuration, showSpan, SECOND, type Span } from './time';
import type { Fleet } from './views';

export const LEVEL_NAMES: Record<Verdict['level'], string> = {
  critical: 'Critical',
  warning: 'Warning',
  clear: 'Nothing found',
  'no-signal': 'No signal',
};

export const isAlarm = ({ severity, known }: Pick<Finding, 'severity' | 'known'>): boolean =>
  severity !== 'info' && !known;

/** A subject's findings stand together, at the place of its worst. */
export const bySubject = (findings: readonly Finding[]): Finding[] =>
  [...groupBy(findings, ({ subject }) => subject).values()].flat();

export function spanOf({ from, to }: { from: string | null; to: string | null }): Span | null {
  const [start, end] = [parseTime(from ?? to), parseTime(to ?? from)];
  return start === null || end === null ? null : { from: start, to: end };
}

export function showRange(range: Report['range']): string {
  const span = spanOf(range);
  return span ? showSpan(span) : 'no times in the data';
}

export function showVersion({ version, target }: Report['cluster']): string {
  return target && target !== version ? `${version ?? 'installing'} → ${target}` : (version ?? 'version unknown');
}

export function showCoverage({ signals, operators, writes }: Pick<Report, 'signals' | 'operators' | 'writes'>): string {
  const { conditionSeconds, writeSeconds } = signals;
  const watched =
    conditionSeconds > 0 ? ` watched for ${showDuration(conditionSeconds * SECOND)}` : ', not watched over time';
  return [
    operators.length > 0 ? count(operators.length, 'operator') + watched : 'no operator conditions',
    writeSeconds === null
      ? 'no audit log'
      : `${count(writes, 'write')} in ${showDuration(writeSeconds * SECOND)} of audit log`,
  ].join(' · ');
}

export function showThresholds({ rule }: Finding): string {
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
export const problemsIn = (inputs: readonly Input[]): string[] =>
  inputs.flatMap(({ path, problems, skipped }) => [
    ...problems.map(({ line, message }) => `${path}:${line}: ${message}`),
    ...(skipped > problems.length
      ? [`${path}: ${count(skipped - problems.length, 'more record')} could not be read`]
      : []),
  ]);

export const STATUS_NAMES = { new: 'New', unchanged: 'Unchanged', 'not-shown': 'Not shown', fixed: 'Fixed' };

export const showRate = (rate: number | null): string =>
  rate === null ? 'no data' : String(Number(rate.toFixed(rate < 10 ? 2 : 0)));

export const showPercent = (share: number): string => `${Number((100 * share).toFixed(share < 0.01 ? 2 : 1))}%`;

export function showShare({ hits, runs, low, high }: Fleet['findings'][number]['share'], interval = true): string {
  if (runs === 0) return 'no run could show it';
  return `${showPercent(hits / runs)} (${hits} of ${runs}${interval ? `; ${showPercent(low)}–${showPercent(high)}` : ''})`;
}

/** The level's name, where the headline does not say it already, and the headline. */
export function verdictParts({ level, headline }: Verdict): [lead: string, text: string] {
  return level === 'critical' || level === 'warning' ? [`${LEVEL_NAMES[level]}: `, headline] : ['', headline];
}

/** The URL parameters that leave something out of a panel, or add to it. */
export const FILTERS = ['operators', 'manager', 'user', 'resource', 'namespace', 'object', 'heartbeats'];

/** What a panel must say of itself where nothing around it does: that its data is made up, or filtered. */
export function showCaveats({ labels }: Report['cluster'], params: object): string {
  const filters = Object.entries(params).filter(([key, value]) => FILTERS.includes(key) && value);
  return ('demo' in labels ? 'Made-up data · ' : '') + filters.map((pair) => `${pair.join('=')} · `).join('');
}
