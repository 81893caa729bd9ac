// The page of one finding across many CI runs. All of it comes from their cached summaries.
import { minBy, sortBy } from 'es-toolkit';
import type { AffectedRun, FindingDuration, FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { ANY_NODE, toFleetObject } from '../../../shared/domain/fleet-objects';
import { toSubjectPattern } from '../../../shared/domain/known-issue-matching';
import { subjectName } from '../../../shared/domain/object-keys';
import { UserError } from '../../../shared/lib/errors';
import { lowerMedian } from '../../../shared/lib/lists';
import { explainNotShown } from '../../evaluate/could-have-shown';
import type { JudgedCluster, SummarisedFinding } from '../../evaluate/report-summary';
import { findRule } from '../../rules/registry';
import { findWitnesses, hasEnded, measureShare, testChange } from '../fleet-findings';
import { describeAffectedRun } from './affected-runs';
import { breakDownByLabel, breakDownByReason } from './breakdowns';
import { createCleanRunFinder } from './clean-runs';
import { measureDailyRate } from './daily-rate';
import { chooseRuns, findRunEnd, type FleetQuery } from './select-runs';

export interface FleetFindingQuery extends FleetQuery {
  kind: string;
  object: string;
  ended?: boolean;
  /** Runs that end before this time are left out. */
  from?: number;
}

function findMedianDuration(runs: readonly AffectedRun[]): FindingDuration {
  const durations = runs.flatMap(({ duration }) => duration ?? []);
  if (durations.length === 0) return null;
  const length = lowerMedian(durations.map((duration) => duration.length));
  return { length, isLowerBound: durations.some((duration) => duration.isLowerBound && duration.length <= length) };
}

export function buildFleetFindingView(clusters: readonly JudgedCluster[], query: FleetFindingQuery): FleetFindingView {
  const { kind, ended = false, from = 0 } = query;
  const object = toFleetObject(query.object);
  const listFindings = (run: JudgedCluster, isEnded = ended): SummarisedFinding[] =>
    run.findings.filter(
      (own) => own.kind === kind && toFleetObject(own.object) === object && hasEnded(own) === isEnded,
    );
  const recent = clusters.filter((run) => findRunEnd(run) >= from);
  const { runs: selected, sets } = chooseRuns(recent, query);

  // If no selected run shows it, the other runs still tell what data it takes to show.
  const shown = selected.flatMap((run) => listFindings(run));
  const examples =
    shown.length > 0 ? shown : sortBy(clusters, [({ range }) => range.to ?? '']).flatMap((run) => listFindings(run));
  const latest = examples.at(-1);
  if (!latest && !findRule(kind)) throw new UserError(`There is no rule called "${kind}".`, 404);
  const quickest = minBy(examples, ({ needs }) => needs.seconds);
  const showed = new Set(selected.filter((run) => listFindings(run).length > 0));
  const witnesses = quickest ? findWitnesses(selected, showed, quickest) : { showed, couldShow: showed };

  const compared = sets?.sample.some((run) => showed.has(run)) ? sets : null;
  const scope = compared?.sample ?? selected;
  const isLeftOut = (run: JudgedCluster): boolean => !witnesses.couldShow.has(run);
  const hasCounterpart = (run: JudgedCluster): boolean => listFindings(run, !ended).length > 0;
  const findCleanRun = createCleanRunFinder(
    selected.filter((run) => !isLeftOut(run) && !showed.has(run) && !hasCounterpart(run)),
  );
  const affected = scope.filter((run) => showed.has(run)).toReversed();
  const runs = affected.flatMap((run) => describeAffectedRun(run, listFindings(run), findCleanRun(run)) ?? []);
  const latestLeftOut = scope.findLast(isLeftOut);
  const laterRuns = affected[0] ? scope.slice(scope.indexOf(affected[0])) : [];
  return {
    kind,
    object,
    ended,
    subject:
      object === ANY_NODE ? subjectName(object) : toSubjectPattern(latest ?? { subject: subjectName(object), object }),
    summary: (affected.flatMap((run) => listFindings(run))[0] ?? latest)?.summary ?? null,
    selectedRuns: selected.length,
    range: { from: selected.find(({ range }) => range.to)?.range.to ?? null, to: selected.at(-1)?.range.to ?? null },
    outdated: selected.filter(({ outdated }) => outdated).length,
    change: sets && testChange(measureShare(sets.base, witnesses), measureShare(sets.sample, witnesses)),
    scope: compared ? 'sample' : 'all',
    share: measureShare(scope, witnesses),
    leftOut: scope.filter(isLeftOut).length,
    leftOutBecause: quickest && latestLeftOut ? explainNotShown(quickest, latestLeftOut.signals) : null,
    leftOutSinceLastSeen: laterRuns.filter(isLeftOut).length,
    counterpartRuns: scope.filter(hasCounterpart).length,
    medianDuration: findMedianDuration(runs),
    daily: measureDailyRate(scope, witnesses),
    baseDaily: compared && measureDailyRate(compared.base, witnesses),
    ...breakDownByLabel(scope, compared?.base ?? null, witnesses),
    byReason: breakDownByReason(affected.map((run) => listFindings(run))),
    runs,
  };
}
