// Marks the findings that already have a bug, as listed in the file of `--known-issues`.
import { difference, partition } from 'es-toolkit';
import type { Finding, Incident } from '../../shared/domain/report';
import { createAttentionCheck } from '../../shared/domain/report-helpers';
import { matchesGlob } from '../../shared/lib/name-filter';
import { toRfc3339, wallClock } from '../../shared/lib/time';
import type { RuleKind } from '../rules/registry';

export interface KnownIssue {
  kind: RuleKind;
  /** The subject and the reason are patterns, in which `*` stands for anything. */
  subject: string;
  reason?: string;
  bug: string;
  /** The last day on which it counts, as YYYY-MM-DD. */
  expires?: string;
}

type MarkableFinding = Pick<Finding, 'kind' | 'subject' | 'reasons' | 'known'>;

export const todayInUtc = (): string => toRfc3339(wallClock()).slice(0, 'YYYY-MM-DD'.length);

const covers = (issue: KnownIssue, { kind, subject }: MarkableFinding, reason: string): boolean =>
  issue.kind === kind && matchesGlob(issue.subject, subject) && matchesGlob(issue.reason ?? '*', reason);

/** Also warns of each issue that has expired or that matches nothing. */
export function markKnownIssues<F extends MarkableFinding>(
  findings: readonly F[],
  issues: readonly KnownIssue[],
): { findings: F[]; warnings: string[] } {
  const current = issues.filter(({ expires }) => !expires || expires >= todayInUtc());
  const used = new Set<KnownIssue>();
  const marked = findings.map((finding) => {
    // A finding without a reason is matched once, as if its reason were empty.
    const reasons = finding.reasons.length > 0 ? finding.reasons : [''];
    const matches = reasons.flatMap((reason) => current.find((issue) => covers(issue, finding, reason)) ?? []);
    for (const issue of matches) used.add(issue);
    // A finding is known only if each of its reasons is, so that a new cause does not hide behind an old one.
    const [issue] = matches;
    if (!issue || matches.length < reasons.length) return finding;
    return { ...finding, known: { bug: issue.bug, expires: issue.expires ?? null } };
  });
  const warnings = difference(issues, [...used]).map((issue) => {
    const problem = current.includes(issue) ? 'is unused: it matches no finding' : `expired on ${issue.expires}`;
    return `The known issue ${issue.kind} on ${issue.subject} (${issue.bug}) ${problem}.`;
  });
  return { findings: marked, warnings };
}

export const putKnownIncidentsLast = (incidents: readonly Incident[], findings: readonly Finding[]): Incident[] =>
  partition(incidents, createAttentionCheck(findings)).flat();
