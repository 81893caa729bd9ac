import type { Finding, Report } from '../../shared/domain/report';
import { formatRange } from '../../shared/format/report-text';
import { groupBy } from '../../shared/lib/lists';
import { escapeXml, xmlElement } from './xml';

export interface Check {
  kind: string;
  /** What the data lacks for this rule to have run. */
  lacks: string | null;
}

const detailsOf = (finding: Finding): string =>
  [
    `${finding.summary} (${finding.severity}, ${finding.confidence}; ${formatRange(finding)})`,
    ...(finding.known ? [`Known: ${finding.known.bug}`] : []),
    ...finding.evidence.slice(0, 10).map(({ path, line, text }) => `${path}:${line}: ${text}`),
    finding.nextStep,
  ].join('\n');

/**
 * One test per rule, so that its name is the same in every run. A rule with only known findings is a flake, which
 * OpenShift CI reads from one name that both failed and passed. A rule without its signal is skipped, not passed.
 */
export function renderJunitReport(
  report: Report,
  checks: readonly Check[],
  fails: (finding: Finding) => boolean,
): string {
  const byKind = groupBy(report.findings, ({ kind }) => kind);
  const counts = { failures: 0, skipped: 0 };
  const cases = checks.flatMap(({ kind, lacks }) => {
    const findings = byKind.get(kind) ?? [];
    const failing = findings.filter(fails).toSorted((a, b) => Number(Boolean(a.known)) - Number(Boolean(b.known)));
    const testCase = (...children: string[]): string =>
      xmlElement('testcase', { name: `[flapscope] no ${kind} finding`, classname: 'flapscope', time: 0 }, ...children);
    const text = (some: Finding[]): string => escapeXml(some.map(detailsOf).join('\n\n'));
    if (failing[0]) {
      counts.failures += 1;
      const failure = testCase(xmlElement('failure', { message: failing[0].summary, type: kind }, text(failing)));
      return failing[0].known ? [failure, testCase()] : [failure];
    }
    if (findings.length > 0) return [testCase(xmlElement('system-out', {}, text(findings)))];
    if (lacks) counts.skipped += 1;
    return [lacks ? testCase(xmlElement('skipped', { message: `The data ${lacks}.` })) : testCase()];
  });
  const output = xmlElement(
    'system-out',
    {},
    escapeXml([report.verdict.headline, ...report.assumptions, ...report.warnings].join('\n')),
  );
  const suite = xmlElement(
    'testsuite',
    { name: 'flapscope', tests: cases.length, errors: 0, ...counts, time: 0 },
    ...[...cases, output].map((child) => `\n  ${child}`),
    '\n',
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xmlElement('testsuites', {}, '\n', suite, '\n')}\n`;
}
