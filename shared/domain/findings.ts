import { groupBy } from '../lib/lists';
import type { Span } from '../lib/spans';
import { parseTime } from '../lib/time';
import type { Finding } from './report';

export const needsAttention = ({ severity, known }: Pick<Finding, 'severity' | 'known'>): boolean =>
  severity !== 'info' && !known;

/** A subject's findings stand together, at the place of its worst. */
export const orderBySubject = (findings: readonly Finding[]): Finding[] =>
  [...groupBy(findings, ({ subject }) => subject).values()].flat();

export function parseRange({ from, to }: { from: string | null; to: string | null }): Span | null {
  const [start, end] = [parseTime(from ?? to), parseTime(to ?? from)];
  return start === null || end === null ? null : { from: start, to: end };
}
