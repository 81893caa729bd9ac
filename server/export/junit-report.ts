// Renders a report as JUnit XML for CI. There is one test for each rule, and one for each operator and rule. Their
// names hold nothing else, so that they are the same in every run.
import { compact, partition, union } from 'es-toolkit';
import { operatorKey, subjectName } from '../../shared/domain/object-keys';
import type { Finding, Report } from '../../shared/domain/report';
import { formatRange } from '../../shared/format/report-text';
import { compareText, groupBy } from '../../shared/lib/lists';
import {
  createOperatorCoverage,
  explainRuleUncovered,
  judgesOnlyClusterVersion,
  type OperatorCoverage,
} from '../evaluate/operator-coverage';
import { RULES } from '../rules/registry';
import { formatOmitted } from './terminal-text';
import { escapeXml, xmlElement } from './xml';

const MAX_EVIDENCE_LINES = 10;
const DEFAULT_SUITE = 'flapscope';

type FailureCheck = (finding: Finding) => boolean;

export interface JunitOptions {
  /** Without it, only the report's signals decide, so no object is known to belong to an operator. */
  explainUncovered?: OperatorCoverage;
  suite?: string;
}

/** `skipReason` says why the data could not have shown such a finding, if it could not. */
type Test = { name: string; kind: string; findings: Finding[]; skipReason: string | null };
/** `child` is the XML inside the `testcase` element. */
type TestCase = { name: string; result: 'passed' | 'failed' | 'skipped'; child?: string };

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

/**
 * openshift-eng/ci-test-mapping gives a test whose name ends in `operator conditions NAME` to the component that owns
 * that operator, and the capability Operator to one whose name has `clusteroperator/`.
 */
const nameOperatorTest = (kind: string, operator: string): string =>
  `[flapscope] ${subjectName(operatorKey(operator))} has no ${kind} finding: operator conditions ${operator}`;

function listTests({ findings, operators, signals }: Report, explainUncovered: OperatorCoverage): Test[] {
  const findingsByKind = groupBy(findings, ({ kind }) => kind);
  const shownNames = operators.map(({ name }) => name);
  const ruleTests = RULES.map((rule): Test => {
    const { kind } = rule;
    const name = `[flapscope] no ${kind} finding`;
    const skipReason = explainRuleUncovered(rule, signals, shownNames);
    return { name, kind, findings: findingsByKind.get(kind) ?? [], skipReason };
  });
  const findingsByOperator = groupBy(findings, ({ operator }) => operator);
  const operatorNames = union(shownNames, compact([...findingsByOperator.keys()])).toSorted(compareText);
  const operatorTests = operatorNames.flatMap((operator) =>
    RULES.filter((rule) => !judgesOnlyClusterVersion(rule)).map((rule): Test => ({
      name: nameOperatorTest(rule.kind, operator),
      kind: rule.kind,
      findings: findingsByOperator.get(operator)?.filter(({ kind }) => kind === rule.kind) ?? [],
      skipReason: explainUncovered(rule, operator),
    })),
  );
  return [...ruleTests, ...operatorTests];
}

function decideTest({ name, kind, findings, skipReason }: Test, failsTest: FailureCheck): TestCase[] {
  const failing = partition(findings.filter(failsTest), ({ known }) => !known).flat();
  if (failing[0]) {
    const child = xmlElement('failure', { message: failing[0].summary, type: kind }, describeFindings(failing));
    const failure: TestCase = { name, result: 'failed', child };
    // Known issues are sorted last. If there is nothing else, the test fails and passes: a flake to OpenShift CI.
    return failing[0].known ? [failure, { name, result: 'passed' }] : [failure];
  }
  if (findings.length > 0)
    return [{ name, result: 'passed', child: xmlElement('system-out', {}, describeFindings(findings)) }];
  if (!skipReason) return [{ name, result: 'passed' }];
  return [{ name, result: 'skipped', child: xmlElement('skipped', { message: `The data ${skipReason}.` }) }];
}

export function renderJunitReport(report: Report, failsTest: FailureCheck, options: JunitOptions = {}): string {
  const { explainUncovered = createOperatorCoverage(report.signals), suite: suiteName = DEFAULT_SUITE } = options;
  const testCases = listTests(report, explainUncovered).flatMap((test) => decideTest(test, failsTest));
  const children = testCases.map(({ name, child }) => {
    const attributes = { name, classname: 'flapscope', time: 0 };
    return child ? xmlElement('testcase', attributes, child) : xmlElement('testcase', attributes);
  });
  const output = [report.verdict.headline, ...report.assumptions, ...report.warnings].join('\n');
  children.push(xmlElement('system-out', {}, escapeXml(output)));
  const failures = testCases.filter(({ result }) => result === 'failed').length;
  const skipped = testCases.filter(({ result }) => result === 'skipped').length;
  const attributes = { name: suiteName, tests: testCases.length, errors: 0, failures, skipped, time: 0 };
  const suite = xmlElement('testsuite', attributes, children.map((child) => `\n  ${child}`).join(''), '\n');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xmlElement('testsuites', {}, '\n', suite, '\n')}\n`;
}
