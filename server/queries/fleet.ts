// Many runs at once: how often each finding shows, and whether that changed between two sets of runs.
import { uniq } from 'es-toolkit';
import type { Fleet } from '../../shared/api/responses';
import { parseLabels, splitLabels } from '../../shared/domain/cluster';
import { withoutCsvVersion } from '../../shared/domain/object-keys';
import type { Labels } from '../../shared/domain/report';
import { compareText, groupBy } from '../../shared/lib/lists';
import { matchesGlob } from '../../shared/lib/name-filter';
import { parseTime } from '../../shared/lib/time';
import type { FleetRun } from '../evaluate/evaluator';
import { explainNotShown } from '../evaluate/signals';
import { fisherExactGreater, wilsonInterval } from './statistics';

/** As openshift/sippy calls a regression. An improvement is the same test with the sides changed. */
const TEST = { alpha: 0.05, points: 0.05, failures: 3 };
const TREND_STEPS = 10;
/** A label that differs for nearly every run, such as a build number, is no use as a filter. */
const MOST_VALUES = 40;

type Row = Fleet['findings'][number];

const hasEnded = ({ kind, needs }: FleetRun['findings'][number]): boolean =>
  kind !== 'flapping' && needs.signal === 'conditions' && needs.seconds > 0;

function selector(text: string | undefined): (run: FleetRun) => boolean {
  const wanted = groupBy(
    splitLabels(text).flatMap((pair) => Object.entries(parseLabels([pair]))),
    ([key]) => key,
  );
  // Values of one key are alternatives; different keys must all fit.
  return ({ labels }) =>
    [...wanted].every(
      ([key, pairs]) => Object.hasOwn(labels, key) && pairs.some(([, value]) => matchesGlob(value, labels[key] ?? '')),
    );
}

function withRelease(run: FleetRun): FleetRun {
  const release = /^\d+\.\d+/.exec(run.version ?? '')?.[0];
  const labels: Labels = release ? { release, ...run.labels } : run.labels;
  return { ...run, labels };
}

function changeOf(base: Row['share'], sample: Row['share']): NonNullable<Row['change']> {
  if (base.runs === 0 || sample.runs === 0)
    return {
      base,
      sample,
      p: 1,
      significant: false,
      mark: 'none',
      text: 'Not shown: one side has no run that could show it',
    };
  const shift = sample.hits / sample.runs - base.hits / base.runs;
  const [worse, better] = shift > 0 ? [sample, base] : [base, sample];
  const p = fisherExactGreater(worse.hits, worse.runs, better.hits, better.runs);
  const significant = p < TEST.alpha;
  const direction = shift > 0 ? 'regression' : 'improvement';
  const short =
    Math.abs(shift) <= TEST.points + 1e-12 ? 'not over 5 points' : worse.hits < TEST.failures ? 'under 3 failures' : '';
  const chance = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  const text = significant
    ? `Significant ${direction} (${chance})${short && `, but ${short}`}`
    : `No significant change (${chance})`;
  return { base, sample, p, significant, mark: significant && !short ? direction : 'none', text };
}

function cellsOf({ findings, signals }: FleetRun, operators: readonly string[]): string {
  const letters = new Map(signals.operators.map((subject) => [subject.slice(subject.indexOf('/') + 1), 'o']));
  // Worst last, so that it wins.
  for (const { operator, severity, known } of findings
    .toReversed()
    .toSorted((a, b) => Number(!a.known) - Number(!b.known))) {
    if (operator) letters.set(operator, known ? 'k' : severity === 'critical' ? 'c' : 'w');
  }
  return operators.map((name) => letters.get(name) ?? '-').join('');
}

export function buildFleet(
  summaries: readonly FleetRun[],
  query: { labels?: string; base?: string; sample?: string; to?: number },
): Fleet {
  const all = summaries.filter(({ range }) => (parseTime(range.to) ?? 0) <= (query.to ?? Infinity)).map(withRelease);
  const runs = all
    .filter(selector(query.labels))
    .toSorted((a, b) => compareText(a.range.to ?? '', b.range.to ?? '') || compareText(a.name, b.name));
  const sides =
    query.base && query.sample ? [runs.filter(selector(query.base)), runs.filter(selector(query.sample))] : null;
  const stepCount = Math.min(TREND_STEPS, runs.length);
  const steps = Array.from({ length: stepCount }, (_, index) =>
    runs.slice(Math.floor((index * runs.length) / stepCount), Math.floor(((index + 1) * runs.length) / stepCount)),
  );

  const sightings = runs.flatMap((run) => run.findings.map((finding) => ({ run, finding })));
  // A snapshot can show an outage that goes on, and never one that has ended, so the two have different runs to count in.
  const findings = [
    ...groupBy(
      sightings,
      ({ finding }) => `${finding.kind} ${withoutCsvVersion(finding.object)} ${hasEnded(finding)}`,
    ).values(),
  ].flatMap((seen): Row[] => {
    // The quickest that it has ever shown says which runs were long enough.
    const quickest = seen.toSorted((a, b) => a.finding.needs.seconds - b.finding.needs.seconds)[0]?.finding;
    const latest = seen.at(-1);
    if (!quickest || !latest) return [];
    const hit = new Set(seen.map(({ run }) => run));
    const able = new Set(runs.filter((run) => hit.has(run) || explainNotShown(quickest, run.signals) === null));
    const shareOf = (some: readonly FleetRun[] = []): Row['share'] => {
      const [hits, count] = [some.filter((run) => hit.has(run)).length, some.filter((run) => able.has(run)).length];
      return { hits, runs: count, ...wilsonInterval(hits, count) };
    };
    return [
      {
        kind: quickest.kind,
        subject: latest.finding.subject,
        ended: hasEnded(quickest),
        bug: latest.finding.known?.bug ?? null,
        example: { run: latest.run.name, id: latest.finding.id },
        share: shareOf(runs),
        trend: steps.map((step) => shareOf(step)).map((share) => (share.runs > 0 ? share.hits / share.runs : null)),
        change: sides && changeOf(shareOf(sides[0]), shareOf(sides[1])),
      },
    ];
  });

  const troubles = groupBy(sightings, ({ finding }) => finding.operator);
  const subjects = new Set<string>();
  for (const run of runs) for (const subject of run.signals.operators) subjects.add(subject);
  const operators = [...subjects]
    .flatMap((subject) => /^clusteroperator\/(.*)/.exec(subject)?.[1] ?? [])
    .toSorted((a, b) => (troubles.get(b)?.length ?? 0) - (troubles.get(a)?.length ?? 0) || compareText(a, b));
  const values = [
    ...groupBy(
      all.flatMap(({ labels }) => Object.entries(labels)),
      ([key]) => key,
    ),
  ].map(([key, pairs]) => [key, uniq(pairs.map(([, value]) => value)).toSorted()] as const);
  const weight = ({ change, share }: Row): number =>
    (change?.mark === 'regression' ? 4 : change?.significant ? 2 : 0) + share.low;
  return {
    labels: Object.fromEntries(
      values.filter(([key, some]) => some.length <= MOST_VALUES && key !== 'cluster-id' && key !== 'captured'),
    ),
    operators,
    runs: runs.map((run) => ({ name: run.name, at: run.range.to, labels: run.labels, cells: cellsOf(run, operators) })),
    findings: findings.toSorted((a, b) => weight(b) - weight(a) || compareText(a.subject + a.kind, b.subject + b.kind)),
    outdated: runs.filter(({ outdated }) => outdated).length,
  };
}
