// Marks the findings that already have a bug, as listed in the file of `--known-issues` or in the store.
import { partition } from 'es-toolkit';
import type { KnownIssue, ListedKnownIssue } from '../../shared/api/known-issues';
import { coversReason, createSubjectCheck, listReasonsToCover } from '../../shared/domain/known-issue-matching';
import type { Finding, Report } from '../../shared/domain/report';
import { createAttentionCheck } from '../../shared/domain/report-helpers';
import { todayInUtc } from '../../shared/lib/time';
import { buildVerdict } from './verdict';

type MarkableFinding = Pick<Finding, 'kind' | 'subject' | 'object' | 'reasons' | 'known'>;

/** Only an issue from the store has an ID. */
export function describeKnownIssue(issue: KnownIssue & { id?: string }): ListedKnownIssue {
  const expired = issue.expires !== undefined && issue.expires < todayInUtc();
  return { ...issue, removable: issue.id !== undefined, expired };
}

/** For each of the finding's reasons, the first issue that covers it. */
function findIssuesByReason(finding: MarkableFinding, issues: readonly ListedKnownIssue[]) {
  const aboutSubject = issues.filter(createSubjectCheck(finding));
  return listReasonsToCover(finding).map((reason) => aboutSubject.find((issue) => coversReason(issue, reason)));
}

export function markKnownIssues<F extends MarkableFinding>(findings: F[], issues: readonly ListedKnownIssue[]): F[] {
  const current = issues.filter(({ expired }) => !expired);
  if (current.length === 0) return findings;
  return findings.map((finding) => {
    const matches = findIssuesByReason(finding, current);
    // A finding is known only if each of its reasons is, so that a new cause does not hide behind an old one.
    const [issue] = matches;
    if (!issue || matches.includes(undefined)) return finding;
    return { ...finding, known: { bug: issue.bug, expires: issue.expires ?? null } };
  });
}

/**
 * Warns of each entry of the file that has expired or matches nothing. A stored issue is for all clusters, most of
 * which never show it, so it gets a warning only where a finding is no longer known because it has expired.
 */
function listWarnings(markedFindings: readonly Finding[], issues: readonly ListedKnownIssue[]): string[] {
  const [expired, current] = partition(issues, (issue) => issue.expired);
  const used = new Set(markedFindings.flatMap((finding) => findIssuesByReason(finding, current)));
  const missed = new Set(
    markedFindings.flatMap((finding) => (finding.known ? [] : findIssuesByReason(finding, expired))),
  );
  return issues
    .filter((issue) => (issue.removable ? missed.has(issue) : !used.has(issue)))
    .map((issue) => {
      const problem = issue.expired ? `expired on ${issue.expires}` : 'is unused: it matches no finding';
      return `The known issue ${issue.kind} on ${issue.subject} (${issue.bug}) ${problem}.`;
    });
}

/** Incidents that are only made of known issues go last, and the verdict leaves them out. */
export function applyKnownIssues(report: Report, issues: readonly ListedKnownIssue[]): Report {
  if (issues.length === 0) return report;
  const findings = markKnownIssues(report.findings, issues);
  const incidents = partition(report.incidents, createAttentionCheck(findings)).flat();
  const verdict = buildVerdict({ findings, incidents, signals: report.signals });
  return { ...report, verdict, warnings: listWarnings(findings, issues), findings, incidents };
}
