// Decides which findings keep a tracked incident open.
import { pick } from 'es-toolkit';
import type { ListedKnownIssue } from '../../../shared/api/known-issues';
import { findSubject, type ClusterModel } from '../../../shared/domain/model';
import type { Finding } from '../../../shared/domain/report';
import type { OpenFinding } from '../../../shared/domain/tracked-incident';
import { ALL_TIME, SECOND, clipSpans, parseTime, totalDuration } from '../../../shared/lib/time';
import { findRule } from '../../rules/registry';
import type { WindowReport } from '../evaluator';
import { markKnownIssues } from '../known-issues';
import { createObservedTimeLookup, type ObservedTimeLookup } from './observed-time';

export class OpenFindings {
  private readonly listObservedSpans: ObservedTimeLookup;
  private readonly model: ClusterModel;
  private readonly reported: Map<string, Finding>;

  constructor(
    { analysis, report }: WindowReport,
    private readonly knownIssues: readonly ListedKnownIssue[],
  ) {
    this.listObservedSpans = createObservedTimeLookup(analysis);
    this.model = analysis.model;
    this.reported = new Map(report.findings.map((finding) => [finding.id, finding]));
  }

  fromOngoing(finding: Finding): OpenFinding {
    // A pattern was last seen when it last repeated. A state holds for as long as its object is observed.
    const heldUntil = finding.needs.seconds === 0 ? this.listObservedSpans(finding).at(-1)?.to : undefined;
    const pause = findRule(finding.kind)?.findLongestPause?.(finding.reasons) ?? 0;
    return {
      ...pick(finding, ['id', 'kind', 'object', 'subject', 'reasons', 'severity']),
      needs: { ...finding.needs, seconds: Math.max(finding.needs.seconds, pause / SECOND) },
      isKnown: finding.known !== null,
      lastSeen: Math.max(parseTime(finding.to) ?? 0, heldUntil ?? 0),
    };
  }

  /** Of the findings that are no longer reported as ongoing, keeps those that the data does not show to be over. */
  keepUnobserved(findings: readonly OpenFinding[]): OpenFinding[] {
    return findings.flatMap((open) => {
      const reported = this.reported.get(open.id);
      if (reported?.ongoing && reported.severity !== 'info') return [];
      if (open.needs.signal === 'subjects' && findSubject(this.model, open.object)?.deletedAt !== undefined) return [];
      const observedSince = clipSpans(this.listObservedSpans(open), { ...ALL_TIME, from: open.lastSeen });
      if (totalDuration(observedSince) > open.needs.seconds * SECOND) return [];
      return { ...open, isKnown: this.isKnown(open) };
    });
  }

  /** The report cannot say, since it lacks a finding that has not been observed in its window. */
  private isKnown(open: OpenFinding): boolean {
    return markKnownIssues([{ ...open, known: null }], this.knownIssues).some(({ known }) => known !== null);
  }
}
