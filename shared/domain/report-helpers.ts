// Helpers for a report's findings and inputs. They are apart from its schema, so that the pages can load them.

import { parseTime, type Span } from '../lib/time';
import type { Finding, Incident, Report } from './report';

/** Whether the finding is a warning or critical, and is not listed as a known issue. */
export const needsAttention = ({ severity, known }: Pick<Finding, 'severity' | 'known'>): boolean =>
  severity !== 'info' && !known;

/** The first incident that is not only made of known issues. */
export function findFirstIncident({
  incidents,
  findings,
}: Pick<Report, 'incidents' | 'findings'>): Incident | undefined {
  const isNew = (id: string): boolean => findings.some((finding) => finding.id === id && needsAttention(finding));
  return incidents.find((incident) => incident.findings.some(isNew));
}

export function pairIncidentsWithFindings({ incidents, findings }: Pick<Report, 'incidents' | 'findings'>) {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  return incidents.map((incident) => ({ incident, findings: incident.findings.flatMap((id) => byId.get(id) ?? []) }));
}

/** Parses the times of a finding or a report. If only one end is known, the span is that instant. */
export function parseRange(range: Pick<Finding, 'from' | 'to'>): Span | null {
  const from = parseTime(range.from ?? range.to);
  const to = parseTime(range.to ?? range.from);
  return from === null || to === null ? null : { from, to };
}
/** The `format` of the one `InputSummary` that counts all files in which there was nothing to read. */
export const PASSED_OVER_FORMAT = 'passed over';
