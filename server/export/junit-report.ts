// Renders a report as JUnit XML for CI. There is one test per rule, so that test names are the same in every run.
import { compact, partition } from 'es-toolkit';
import type { Finding, Report } from '../../shared/domain/report';
import { formatRange } from '../../shared/format/report-text';
import { explainMissingSignal } from '../evaluate/could-have-shown';
import { RULES } from '../rules/registry';
import { formatOmitted } from './terminal-text';
import { escapeXml, xmlElement } from './xml';

const MAX_EVIDENCE_LINES = 10;

/** `child` is the XML inside the `testcase` element. */
type TestCase = { kind: string; result: 'passed' | 'failed' | 'skipped'; child?: string };

function describeFinding(finding: Finding): string {
  return [
    `${finding.summary} (${finding.severity}, ${finding.confidence}; ${formatRange(finding)})`,
    ...(finding.known ? [`Known: ${finding.known.bug}`] : []),
    ...finding.evidence.slice(0, MAX_EVIDENCE_LINES).map(({ path, line, text }) => `${path}:${line}: ${text}`),
    ...formatOmitted(finding.evidence.length - MAX_EVIDENCE_LINES, 'record'),
    finding.nextStep,
    ...(finding.remedies ?? []).flatMap(({ writer, advice, snippet, documentation }) =>
      compact([`Remedy for ${writer}: ${advice}`, snippet, `See ${documentation}`]),
    ),
  ].join('\n');
}

const describeFindings = (findings: Finding[]): string => escapeXml(findings.map(describeFinding).join('\n\n'));

export function renderJunitReport(report: Report, failsTest: (finding: Finding) => boolean): string {
  const testCases = RULES.flatMap((rule): TestCase[] => {
    const { kind } = rule;
    const findings = report.findings.filter((finding) => finding.kind === kind);
    const failing = partition(findings.filter(failsTest), ({ known }) => !known).flat();
    if (failing[0]) {
      const child = xmlElement('failure', { message: failing[0].summary, type: kind }, describeFindings(failing));
      const failure: TestCase = { kind, result: 'failed', child };
      // Known issues are sorted last. If there is nothing else, the test fails and passes: a flake to OpenShift CI.
      return failing[0].known ? [failure, { kind, result: 'passed' }] : [failure];
    }
    if (findings.length > 0)
      return [{ kind, result: 'passed', child: xmlElement('system-out', {}, describeFindings(findings)) }];
    // A rule that lacked the data it needs is skipped, not passed.
    const reason = explainMissingSignal(rule, report.signals);
    if (reason) return [{ kind, result: 'skipped', child: xmlElement('skipped', { message: `The data ${reason}.` }) }];
    return [{ kind, result: 'passed' }];
  });
  const children = testCases.map(({ kind, child }) => {
    const attributes = { name: `[flapscope] no ${kind} finding`, classname: 'flapscope', time: 0 };
    return child ? xmlElement('testcase', attributes, child) : xmlElement('testcase', attributes);
  });
  const output = [report.verdict.headline, ...report.assumptions, ...report.warnings].join('\n');
  children.push(xmlElement('system-out', {}, escapeXml(output)));
  const failures = testCases.filter(({ result }) => result === 'failed').length;
  const skipped = testCases.filter(({ result }) => result === 'skipped').length;
  const attributes = { name: 'flapscope', tests: testCases.length, errors: 0, failures, skipped, time: 0 };
  const suite = xmlElement('testsuite', attributes, ...children.map((child) => `\n  ${child}`), '\n');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xmlElement('testsuites', {}, '\n', suite, '\n')}\n`;
}
