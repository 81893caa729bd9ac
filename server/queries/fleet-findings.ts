// In how many CI runs each finding shows, and whether that changed between two sets of runs.
import { minBy, sortBy } from 'es-toolkit';
import type { Fleet, Proportion } from '../../shared/api/fleet-responses';
import { divideForTrend } from '../../shared/charts/run-dates';
import { ANY_NODE, toFleetObject } from '../../shared/domain/fleet-objects';
import { subjectName } from '../../shared/domain/object-keys';
import { formatPValue } from '../../shared/format/rate-text';
import { groupBy } from '../../shared/lib/lists';
import { explainNotShown } from '../evaluate/could-have-shown';
import type { JudgedCluster, SummarisedFinding } from '../evaluate/report-summary';
import { findRule } from '../rules/registry';
import type { ComparedSets } from './fleet/select-runs';
import { SIGNIFICANCE_LEVEL, fisherExactGreater, toProportion } from './statistics';

/** As openshift/sippy defines a regression. An improvement is the same test with the two sets swapped. */
const REGRESSION = { maxP: SIGNIFICANCE_LEVEL, minPercentagePoints: 5, minFailures: 3 };
/** A difference of exactly the minimum must not pass because of a rounding error. */
const ROUNDING_TOLERANCE = 1e-12;
/** A trend divides the runs into this many groups, oldest first. */
const TREND_POINTS = 10;

type FleetFinding = Fleet['findings'][number];

/** The runs that showed a finding, and those that could have, which include the former. */
export type Witnesses = { showed: Set<JudgedCluster>; couldShow: Set<JudgedCluster> };
/** A finding's row in the table, with the runs that its proportion counts. */
export type Tally = Witnesses & { row: FleetFinding };

/** Whether the finding is about a bad condition that was over before the run ended. */
export const hasEnded = ({ kind, needs }: SummarisedFinding): boolean =>
  needs.signal === 'conditions' && needs.seconds > 0 && !findRule(kind)?.countsTransitions;

/** The shortest time in which the fault has ever shown, that of `quickest`, decides which runs were long enough. */
export function findWitnesses(
  runs: readonly JudgedCluster[],
  showed: Set<JudgedCluster>,
  quickest: SummarisedFinding,
): Witnesses {
  const fault = { ...quickest, object: toFleetObject(quickest.object) };
  const couldShow = new Set(runs.filter((run) => showed.has(run) || explainNotShown(fault, run.signals) === null));
  return { showed, couldShow };
}

export const measureShare = (runs: readonly JudgedCluster[], { showed, couldShow }: Witnesses): Proportion =>
  toProportion({
    hits: runs.filter((run) => showed.has(run)).length,
    runs: runs.filter((run) => couldShow.has(run)).length,
  });

/** Sorts shares of one or two runs last. Their intervals do not: that of 1 of 1 begins above that of 7 of 30. */
export const rankByHits = ({ hits }: Proportion): number => -Math.min(hits, REGRESSION.minFailures);

/** Says why a significant change is still too small to be marked, or returns null. */
function explainTooSmall(difference: number, worse: Proportion): string | null {
  const { minPercentagePoints, minFailures } = REGRESSION;
  if (Math.abs(difference) <= minPercentagePoints / 100 + ROUNDING_TOLERANCE)
    return `not over ${minPercentagePoints} points`;
  return worse.hits < minFailures ? `under ${minFailures} failures` : null;
}

export function testChange(base: Proportion, sample: Proportion): FleetFinding['change'] {
  const unchanged = { base, sample, p: 1, significant: false, mark: 'none' } as const;
  if (base.runs === 0 || sample.runs === 0)
    return { ...unchanged, text: 'Not shown: one side has no run that could show it' };
  const difference = sample.hits / sample.runs - base.hits / base.runs;
  const [worse, better] = difference > 0 ? [sample, base] : [base, sample];
  const p = fisherExactGreater(worse.hits, worse.runs, better.hits, better.runs);
  const pText = formatPValue(p);
  if (p >= REGRESSION.maxP) return { ...unchanged, p, text: `No significant change (${pText})` };
  const direction = difference > 0 ? 'regression' : 'improvement';
  const tooSmall = explainTooSmall(difference, worse);
  const text = `Significant ${direction} (${pText})${tooSmall ? `, but ${tooSmall}` : ''}`;
  return { base, sample, p, significant: true, mark: tooSmall ? 'none' : direction, text };
}

/** `runs` are oldest first. Regressions come first in the result, then other significant changes, then common findings. */
export function tallyFindings(runs: JudgedCluster[], sets: ComparedSets | null): Tally[] {
  const trendGroups = divideForTrend(runs, Math.min(TREND_POINTS, runs.length));
  // A snapshot can show an ongoing outage but never one that has ended, so the two are counted among different runs.
  const byFault = groupBy(
    runs.flatMap((run) => run.findings.map((finding) => ({ run, finding }))),
    ({ finding }) => `${finding.kind} ${toFleetObject(finding.object)} ${hasEnded(finding)}`,
  );
  const tallies = [...byFault.values()].flatMap((occurrences): Tally | [] => {
    const quickest = minBy(occurrences, ({ finding }) => finding.needs.seconds)?.finding;
    const latest = occurrences.at(-1);
    if (!quickest || !latest) return [];
    const witnesses = findWitnesses(runs, new Set(occurrences.map(({ run }) => run)), quickest);
    const measure = (group: readonly JudgedCluster[]): Proportion => measureShare(group, witnesses);
    const object = toFleetObject(quickest.object);
    const row = {
      kind: quickest.kind,
      subject: object === ANY_NODE ? subjectName(object) : latest.finding.subject,
      object,
      ended: hasEnded(quickest),
      bug: latest.finding.known?.bug ?? null,
      example: { run: latest.run.name, id: latest.finding.id },
      share: measure(runs),
      trend: trendGroups.map(measure).map((point) => (point.runs > 0 ? point.hits / point.runs : null)),
      change: sets && testChange(measure(sets.base), measure(sets.sample)),
    };
    return { row, ...witnesses };
  });
  return sortBy(tallies, [
    ({ row }) => row.change?.mark !== 'regression',
    ({ row }) => rankByHits(row.share),
    ({ row }) => !row.change?.significant,
    ({ row }) => -row.share.low,
    ({ row }) => row.subject + row.kind,
  ]);
}
