import type { Finding } from '../../shared/domain/report';
import { matchesGlob } from '../../shared/lib/name-filter';

export interface KnownIssue {
  kind: string;
  /** Patterns, in which `*` stands for anything. */
  subject: string;
  reason?: string;
  bug: string;
  /** The last day on which it counts. */
  expires?: string;
}

type Judged = Pick<Finding, 'kind' | 'subject' | 'reasons' | 'known'>;

const fits = (issue: KnownIssue, { kind, subject }: Judged): boolean =>
  issue.kind === kind && matchesGlob(issue.subject, subject);

/** Marks known findings. A finding with several reasons is known only if each of them is: a new cause must not hide. */
export function markKnownIssues<F extends Judged>(
  findings: readonly F[],
  issues: readonly KnownIssue[],
  today: string,
): { findings: F[]; warnings: string[] } {
  const current = issues.filter(({ expires }) => !expires || expires >= today);
  const used = new Set<KnownIssue>();
  const marked = findings.map((finding) => {
    const reasons = finding.reasons.length > 0 ? finding.reasons : [''];
    const matches = reasons.map((reason) =>
      current.find((issue) => fits(issue, finding) && matchesGlob(issue.reason ?? '*', reason)),
    );
    for (const match of matches) if (match) used.add(match);
    const [first] = matches;
    return first && matches.every(Boolean)
      ? { ...finding, known: { bug: first.bug, expires: first.expires ?? null } }
      : finding;
  });
  const warnings = issues.flatMap((issue) => {
    const fault = !current.includes(issue)
      ? `expired on ${issue.expires}`
      : used.has(issue)
        ? null
        : 'is unused: it matches no finding';
    return fault ? [`The known issue ${issue.kind} on ${issue.subject} (${issue.bug}) ${fault}.`] : [];
  });
  return { findings: marked, warnings };
}
