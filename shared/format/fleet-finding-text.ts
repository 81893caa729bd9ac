// Words for one finding across many CI runs, for its page, its picture and its bug report alike.
import { compact } from 'es-toolkit';
import type { FindingDuration, FleetFindingView } from '../api/fleet-finding-responses';
import type { Proportion } from '../api/fleet-responses';
import { formatFindingKind, nameBriefly } from './incident-text';
import { describeSinceLastSeen, formatDay } from './rate-text';
import { formatPercent } from './report-text';
import { formatCount, formatDecimal, formatDuration } from './values';

/** The label selectors of the query. */
export type Selectors = { labels?: string; base?: string; sample?: string };
type FindingIdentity = Pick<FleetFindingView, 'kind' | 'object' | 'ended'>;

/** From this ratio on, a decimal would only claim a precision that it lacks. */
const MIN_WHOLE_RATIO = 10;

const nameFault = ({ kind, ended }: FindingIdentity): string => formatFindingKind(kind) + (ended ? ' for a while' : '');

export const nameFleetFinding = (finding: FindingIdentity): string =>
  `${nameBriefly(finding.object)} · ${nameFault(finding)}`;

/** A release is known by its number alone. */
export const nameRunSet = (selector = ''): string => selector.replace(/^release=([^,]+)$/, '$1');

export const formatFindingDuration = ({ length, isLowerBound }: NonNullable<FindingDuration>): string =>
  `${isLowerBound ? '≥ ' : ''}${formatDuration(length)}`;

const toRate = ({ hits, runs }: Proportion): number => hits / runs;

function describeSignificantChange({ base, sample }: { base: Proportion; sample: Proportion }, selectors: Selectors) {
  const sides = [
    { share: base, name: nameRunSet(selectors.base) },
    { share: sample, name: nameRunSet(selectors.sample) },
  ] as const;
  const [better, worse] = toRate(sample) > toRate(base) ? sides : [sides[1], sides[0]];
  if (better.share.hits === 0)
    return `in ${formatPercent(toRate(worse.share))} of runs in ${worse.name}, and none in ${better.name}`;
  const ratio = toRate(worse.share) / toRate(better.share);
  return `${formatDecimal(ratio, ratio < MIN_WHOLE_RATIO ? 1 : 0)} times as often in ${worse.name} as in ${better.name}`;
}

function describeFrequency({ change, share, daily, scope }: FleetFindingView, selectors: Selectors): string {
  if (change?.significant) return describeSignificantChange(change, selectors);
  if (share.hits === 0) return share.runs === 1 ? 'not in the one run' : `in none of ${formatCount(share.runs, 'run')}`;
  if (share.runs === 1) return 'in the one run that could show it';
  const runs = scope === 'sample' ? `runs in ${nameRunSet(selectors.sample)}` : 'runs';
  const shift = daily.shifts.at(-1);
  if (!shift) return `in ${formatPercent(toRate(share))} of ${runs}`;
  const previous = daily.shifts.at(-2);
  const start = previous ? ` from ${formatDay(previous.day)}` : '';
  return shift.direction === 'stopped'
    ? `in ${formatPercent(toRate(shift.before))} of ${runs}${start} until it stopped on ${formatDay(shift.day)}`
    : `in ${formatPercent(toRate(shift.after))} of ${runs} since ${formatDay(shift.day)}`;
}

/** Such as `ingress: degraded 11 times as often in 4.19 as in 4.18`. */
export function formatFleetFindingHeadline(view: FleetFindingView, selectors: Selectors): string {
  if (view.selectedRuns === 0) return 'No run matches the filter';
  if (view.summary === null) return 'No stored run shows this finding';
  if (view.share.runs === 0) return 'None of the selected runs could have shown it';
  return `${nameBriefly(view.object)}: ${nameFault(view)} ${describeFrequency(view, selectors)}`;
}

/** The shares to show, each under the name of its runs. */
export function listNamedShares({ change, share }: FleetFindingView, { base, sample }: Selectors) {
  if (!change) return [{ name: 'All runs', share, isBase: false }];
  return [
    { name: `Sample · ${nameRunSet(sample)}`, share: change.sample, isBase: false },
    { name: `Base · ${nameRunSet(base)}`, share: change.base, isBase: true },
  ];
}

export function describeLeftOut({ leftOut, leftOutBecause, scope }: FleetFindingView): string | null {
  if (!leftOutBecause) return null;
  const runs = `${formatCount(leftOut, 'run')}${scope === 'sample' ? ' of the sample' : ''}`;
  return `Left out: ${runs} that could not show it. ${leftOut === 1 ? 'It' : 'The latest'} ${leftOutBecause}.`;
}

/** Says whether it has stopped, and what the runs since the last one that showed it are worth as evidence of that. */
export function describeLaterRuns({ daily, leftOutSinceLastSeen }: FleetFindingView): string {
  const leftOut = leftOutSinceLastSeen > 0 && `${formatCount(leftOutSinceLastSeen, 'later run')} could not show it.`;
  return compact([describeSinceLastSeen(daily), leftOut]).join(' ');
}
