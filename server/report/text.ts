// Reports for a terminal.
import {
  verdictParts,
  bySubject,
  problemsIn,
  showCoverage,
  showRange,
  showThresholds,
  showVersion,
} from '../../shared/findings';
import { groupBy, sum } from '../../shared/lists';
import { LANES } from '../../shared/model';
import { writerNames } from '../../shared/objects';
import type { Finding, Input, Report } from '../../shared/report';
import { clip, count, showNumber } from '../../shared/text';

const WIDTH = 110;
const MOST = { evidence: 3, notes: 8, writers: 8, inputs: 8, problems: 10 };
const STYLES = { bold: 1, dim: 2, critical: 31, clear: 32, warning: 33, info: 36, 'no-signal': 36 };

export type Paint = (style: keyof typeof STYLES, text: string) => string;

export const painter =
  (colour: boolean): Paint =>
  (style, text) =>
    colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

/** Input must not be able to move the cursor, recolour the screen or turn the text around. */
export const printable = (text: string): string =>
  text.replace(/[\n\r\t]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

export function wrap(text: string, first: string, rest = ' '.repeat(first.length)): string {
  const lines = [first];
  for (const word of printable(text).split(' ')) {
    const line = lines.pop() ?? '';
    const fresh = line === first || line === rest;
    lines.push(
      ...(fresh ? [line + word] : line.length + word.length < WIDTH ? [`${line} ${word}`] : [line, rest + word]),
    );
  }
  return lines.join('\n');
}

/** Numbers align to the right. */
export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? showNumber(cell) : printable(cell))));
  const widths =
    cells[0]?.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0)) ?? [];
  const numeric = widths.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  return cells.map((row) =>
    `  ${row.map((cell, column) => (numeric[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0))).join('  ')}`.trimEnd(),
  );
}

export const section = (paint: Paint, title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', paint('bold', title), ...lines] : [];

function findingLines(finding: Finding, paint: Paint): string[] {
  const { severity, kind, confidence, evidence, known, actors } = finding;
  const thresholds = showThresholds(finding);
  return [
    `  ${paint(severity, severity.toUpperCase())} ${kind} (${confidence})${finding.from ? `, ${showRange(finding)}` : ''}${known ? `, known: ${printable(known.bug)}` : ''}`,
    wrap(finding.summary, '    '),
    ...actors.map((actor) => paint('dim', `    Writer:   ${printable(actor)}`)),
    ...evidence
      .slice(0, MOST.evidence)
      .map(({ path, line, text }) =>
        paint('dim', `    Evidence: ${printable(`${path}:${line}`)}\n                ${printable(clip(text, 300))}`),
      ),
    ...(thresholds ? [paint('dim', `    Rule:     ${printable(thresholds)}`)] : []),
    `    Next:     ${printable(finding.nextStep)}`,
  ];
}

const more = (left: number, noun: string): string[] =>
  left > 0 ? [`  … and ${count(left, `more ${noun}`)}; --format json lists all.`] : [];

function operatorLines({ operators, findings }: Report): string[] {
  const troubled = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ operator }) => operator));
  const changes = (operator: Report['operators'][number]): number =>
    sum(LANES.map(({ type }) => operator.transitions[type] ?? 0));
  const notable = operators.filter(
    (operator) =>
      troubled.has(operator.name) ||
      changes(operator) > 0 ||
      LANES.some(({ type, bad }) => operator.conditions[type]?.status === bad),
  );
  const rows = notable.map((operator) => [
    operator.name,
    operator.version ?? '-',
    ...LANES.map(({ type }) => operator.conditions[type]?.status ?? '-'),
    changes(operator),
  ]);
  const quiet = operators.length - notable.length;
  return [
    ...(rows.length > 0
      ? table([['NAME', 'VERSION', 'AVAILABLE', 'PROGRESSING', 'DEGRADED', 'TRANSITIONS'], ...rows])
      : []),
    ...(quiet > 0
      ? [
          `  ${count(quiet, rows.length > 0 ? 'other operator' : 'operator')} with no bad condition, transition or warning.`,
        ]
      : []),
  ];
}

export function inputLines(inputs: readonly Input[]): string[] {
  const read = inputs.filter(({ format }) => format !== 'passed over');
  const describe = (name: string, some: readonly Input[]): string => {
    const [records, skipped, ignored] = [
      sum(some.map((input) => input.records)),
      sum(some.map((input) => input.skipped)),
      sum(some.map((input) => input.ignored)),
    ];
    const parts = [
      count(records, 'record'),
      skipped && `${skipped} unreadable`,
      ignored && `${count(ignored, 'line')} of other text`,
    ];
    return printable(`  ${name} (${some[0]?.format}): ${parts.filter(Boolean).join(', ')}`);
  };
  return [
    ...(read.length > MOST.inputs
      ? [...groupBy(read, ({ format }) => format).values()].map((some) => describe(count(some.length, 'file'), some))
      : read.map((input) => describe(input.path, [input]))),
    ...inputs.filter(({ format }) => format === 'passed over').map(({ path }) => `  Passed over: ${path}`),
  ];
}

export function problemLines(inputs: readonly Input[]): string[] {
  const problems = problemsIn(inputs);
  return [
    ...problems.slice(0, MOST.problems).map((problem) => `  ${printable(problem)}`),
    ...more(problems.length - MOST.problems, 'problem'),
  ];
}

export function reportText(report: Report, paint: Paint): string {
  const { verdict, findings, writers } = report;
  const notes = findings.filter(({ severity }) => severity === 'info');
  const alarms = groupBy(bySubject(findings.filter(({ severity }) => severity !== 'info')), ({ subject }) => subject);
  const busiest = writers.slice(0, MOST.writers);
  const names = writerNames(busiest);
  return [
    paint(verdict.level, paint('bold', wrap(verdictParts(verdict).join(''), ''))),
    paint('dim', printable(`${showVersion(report.cluster)} · ${showRange(report.range)} · ${showCoverage(report)}`)),
    ...[...alarms].flatMap(([subject, some]) =>
      section(
        paint,
        printable(subject),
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
    ...section(paint, 'Inputs', inputLines(report.inputs)),
    ...section(paint, 'Not read', problemLines(report.inputs)),
    '',
  ].join('\n');
}
