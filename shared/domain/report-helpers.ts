// Helpers for a report's findings and inputs. They are apart from its schema, so that the pages can load them.

import { parseTime, type Span } from '../lib/time';
import type { BriefFinding, BriefReport, Finding, Incident, Report } from './report';

/** Whether the finding is a warning or critical, and is not listed as a known issue. */
export const needsAttention = ({ severity, known }: Pick<Finding, 'severity' | 'known'>): boolean =>
  severity !== 'info' && !known;

/** The fields that are shown only when a finding is opened. They make up most of its size. */
export const FINDING_DETAILS = {
  title: true,
  count: true,
  reasons: true,
  facts: true,
  during: true,
  nextStep: true,
  remedies: true,
  rule: true,
  evidence: true,
} as const;

export const hasDetails = (finding: BriefFinding): finding is Finding => finding.evidence !== undefined;

/** A report can have thousands of findings, and a page looks them up for each row that it draws. */
const positionsByFindings = new WeakMap<BriefFinding[], Map<string, number>>();

function indexFindings({ findings }: Pick<BriefReport, 'findings'>): Map<string, number> {
  const positions = positionsByFindings.get(findings) ?? new Map(findings.map(({ id }, index) => [id, index]));
  positionsByFindings.set(findings, positions);
  return positions;
}

/** The findings of an incident or of one of its members, worst first. */
export function listFindings<Listed extends BriefFinding>(
  report: { findings: Listed[] },
  { findings: ids }: Pick<Incident, 'findings'>,
): Listed[] {
  const positions = ids.flatMap((id) => indexFindings(report).get(id) ?? []).toSorted((a, b) => a - b);
  return positions.flatMap((position) => report.findings[position] ?? []);
}

/** Returns a check of whether an incident has a finding that needs attention. */
export function createAttentionCheck(findings: readonly Pick<Finding, 'id' | 'severity' | 'known'>[]) {
  const ids = new Set(findings.filter(needsAttention).map(({ id }) => id));
  return (incident: Pick<Incident, 'findings'>): boolean => incident.findings.some((id) => ids.has(id));
}

/** The first incident that is not only made of known issues. */
export const findFirstIncident = (report: Pick<BriefReport, 'incidents' | 'findings'>): Incident | undefined =>
  report.incidents.find(createAttentionCheck(report.findings));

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
