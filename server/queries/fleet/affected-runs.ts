// One row for each CI run that shows a finding.
import { compact, maxBy, uniq } from 'es-toolkit';
import type { AffectedRun } from '../../../shared/api/fleet-finding-responses';
import { enclosingSpan, parseTime } from '../../../shared/lib/time';
import type { JudgedCluster, SummarisedFinding } from '../../evaluate/report-summary';

/** A run can have the finding several times, as with two fights over one object. The worst is the first of `findings`. */
export function describeAffectedRun(
  { name, range, labels, stripBackground }: JudgedCluster,
  findings: readonly SummarisedFinding[],
  cleanRun: string | null,
): AffectedRun | null {
  const [worst] = findings;
  if (!worst) return null;
  const longest = maxBy(findings, ({ duration }) => duration ?? 0);
  const slots = findings.flatMap((finding) => finding.slots ?? []);
  return {
    name,
    finding: worst.id,
    at: range.to,
    labels,
    severity: worst.severity,
    began: enclosingSpan(findings.map(({ from }) => parseTime(from)))?.from ?? null,
    duration: longest?.duration ? { length: longest.duration, isLowerBound: Boolean(longest.ongoing) } : null,
    timeline:
      stripBackground && slots.length > 0 ? { from: stripBackground.from, to: stripBackground.to, slots } : null,
    reasons: uniq(findings.flatMap(({ reasons }) => reasons)),
    during: uniq(compact(findings.flatMap(({ during }) => during))),
    bug: findings.every(({ known }) => known) ? (worst.known?.bug ?? null) : null,
    cleanRun,
  };
}
