// Reports for a terminal.
import { sum } from 'es-toolkit';
import { orderBySubject } from '../../shared/domain/findings';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import type { Finding, InputSummary, Report } from '../../shared/domain/report';
import { distinctWriterNames } from '../../shared/domain/writers';
import {
  formatClusterVersion,
  formatCoverage,
  formatRange,
  formatThresholds,
  formatVerdict,
  listInputProblems,
} from '../../shared/format/report-text';
import { formatCount, truncate } from '../../shared/format/words';
import { groupBy } from '../../shared/lib/lists';
import { section, table, toPrintable, wrap, type Paint } from './terminal-text';
const MOST = { evidence: 3, notes: 8, writers: 8, inputs: 8, problems: 10 };

function findingLines(finding: Finding, paint: Paint): string[] {
  const { severity, kind, confidence, evidence, known, actors } = finding;
  const thresholds = formatThresholds(finding);
  return [
    `  ${paint(severity, severity.toUpperCase())} ${kind} (${confidence})${finding.from ? `, ${formatRange(finding)}` : ''}${known ? `, known: ${toPrintable(known.bug)}` : ''}`,
    wrap(finding.summary, '    '),
    ...actors.map((actor) => paint('dim', `    Writer:   ${toPrintable(actor)}`)),
    ...evidence
      .slice(0, MOST.evidence)
      .map(({ path, line, text }) =>
        paint(
          'dim',
          `    Evidence: ${toPrintable(`${path}:${line}`)}\n                ${toPrintable(truncate(text, 300))}`,
        ),
      ),
    ...(thresholds ? [paint('dim', `    Rule:     ${toPrintable(thresholds)}`)] : []),
    `    Next:     ${toPrintable(finding.nextStep)}`,
  ];
}

const more = (left: number, noun: string): string[] =>
  left > 0 ? [`  … and ${formatCount(left, `more ${noun}`)}; --format json lists all.`] : [];

function operatorLines({ operators, findings }: Report): string[] {
  const troubled = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ operator }) => operator));
  const changes = (operator: Report['operators'][number]): number =>
    sum(CORE_CONDITIONS.map(({ type }) => operator.transitions[type] ?? 0));
  const notable = operators.filter(
    (operator) =>
      troubled.has(operator.name) ||
      changes(operator) > 0 ||
      CORE_CONDITIONS.some(({ type, badStatus: bad }) => operator.conditions[type]?.status === bad),
  );
  const rows = notable.map((operator) => [
    operator.name,
    operator.version ?? '-',
    ...CORE_CONDITIONS.map(({ type }) => operator.conditions[type]?.status ?? '-'),
    changes(operator),
  ]);
  const quiet = operators.length - notable.length;
  return [
    ...(rows.length > 0
      ? table([['NAME', 'VERSION', 'AVAILABLE', 'PROGRESSING', 'DEGRADED', 'TRANSITIONS'], ...rows])
      : []),
    ...(quiet > 0
      ? [
          `  ${formatCount(quiet, rows.length > 0 ? 'other operator' : 'operator')} with no bad condition, transition or warning.`,
        ]
      : []),
  ];
}

export function formatInputLines(inputs: readonly InputSummary[]): string[] {
  const read = inputs.filter(({ format }) => format !== 'passed over');
  const describe = (name: string, some: readonly InputSummary[]): string => {
    const [records, skipped, ignored] = [
      sum(some.map((input) => input.records)),
      sum(some.map((input) => input.skipped)),
      sum(some.map((input) => input.ignored)),
    ];
    const parts = [
      formatCount(records, 'record'),
      skipped && `${skipped} unreadable`,
      ignored && `${formatCount(ignored, 'line')} of other text`,
    ];
    return toPrintable(`  ${name} (${some[0]?.format}): ${parts.filter(Boolean).join(', ')}`);
  };
  return [
    ...(read.length > MOST.inputs
      ? [...groupBy(read, ({ format }) => format).values()].map((some) =>
          describe(formatCount(some.length, 'file'), some),
        )
      : read.map((input) => describe(input.path, [input]))),
    ...inputs.filter(({ format }) => format === 'passed over').map(({ path }) => `  Passed over: ${path}`),
  ];
}

export function formatProblemLines(inputs: readonly InputSummary[]): string[] {
  const problems = listInputProblems(inputs);
  return [
    ...problems.slice(0, MOST.problems).map((problem) => `  ${toPrintable(problem)}`),
    ...more(problems.length - MOST.problems, 'problem'),
  ];
}

export function renderTextReport(report: Report, paint: Paint): string {
  const { verdict, findings, writers } = report;
  const notes = findings.filter(({ severity }) => severity === 'info');
  const alarms = groupBy(
    orderBySubject(findings.filter(({ severity }) => severity !== 'info')),
    ({ subject }) => subject,
  );
  const busiest = writers.slice(0, MOST.writers);
  const names = distinctWriterNames(busiest);
  return [
    paint(verdict.level, paint('bold', wrap(formatVerdict(verdict).join(''), ''))),
    paint(
      'dim',
      toPrintable(`${formatClusterVersion(report.cluster)} · ${formatRange(report.range)} · ${formatCoverage(report)}`),
    ),
    ...[...alarms].flatMap(([subject, some]) =>
      section(
        paint,
        toPrintable(subject),
        some.flatMap((finding) => findingLines(finding, paint)),
      ),
    ),
    ...section(paint, 'For information', [
      ...notes.slice(0, MOST.notes).map(({ kind, summary }) => wrap(`${kind}: ${summary}`, '  ', '    ')),
      ...more(notes.length - MOST.notes, 'note'),
    ]),
    ...section(paint, 'Operators', operatorLines(report)),
    ...section(
      paint,
      'Writers',
      writers.length > 0
        ? [
            ...table([
              ['WRITER', 'WRITES', '409s'],
              ...busiest.map(({ writes, conflicts }, index) => [names[index] ?? '', writes, conflicts]),
            ]),
            ...more(writers.length - MOST.writers, 'writer'),
          ]
        : [],
    ),
    ...section(
      paint,
      'What the data cannot show',
      verdict.blindSpots.map(({ missing, command }) => `  ${missing}\n    ${command}`),
    ),
    ...section(
      paint,
      'Assumptions',
      report.assumptions.map((assumption) => wrap(assumption, '  ')),
    ),
    ...section(
      paint,
      'Known issues',
      report.warnings.map((warning) => wrap(warning, '  ')),
    ),
    ...section(paint, 'Inputs', formatInputLines(report.inputs)),
    ...section(paint, 'Not read', formatProblemLines(report.inputs)),
    '',
  ].join('\n');
}
