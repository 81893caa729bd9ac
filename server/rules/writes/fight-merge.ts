// Joins what separate scans found of one fight.
import { compact, isEqual, maxBy, partition, sortBy, sumBy, uniq, uniqBy } from 'es-toolkit';
import { clipEpisode, type Episode } from '../../../shared/domain/model';
import { writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { groupBy } from '../../../shared/lib/lists';
import { ALL_TIME, enclosingSpan, mergeSpans, spanContains } from '../../../shared/lib/time';
import { concatenateEpisodes, groupEpisodes, mergeAlike } from '../common/episode-building';
import { hasRounds, type FightDetail, type RoundsDetail } from './fight-round';
import { MAX_REPORTED_FIELDS } from './fight-scan';

const CONFIDENCES_WEAKEST_FIRST = ['suspected', 'likely', 'proven'];
/** Of the times that one writer follows the other, this proportion must lie in the parts whose timing shows a fight. */
const MIN_FIGHTING_PROPORTION = 0.25;

const strength = ({ detail }: Episode<FightDetail>): number =>
  detail.type === 'rounds' ? CONFIDENCES_WEAKEST_FIRST.indexOf(detail.confidence) : 0;

const isOverStatus = ({ subresources }: RoundsDetail): boolean => subresources?.includes('status') === true;

/** A fight has the highest confidence of any of its parts. */
function joinByConfidence<Detail extends FightDetail>(parts: readonly Episode<Detail>[]): Episode<Detail> | undefined {
  const strongest = maxBy(parts, strength);
  // Rounds that were only suspected, perhaps on another day, are not added to a fight that is more certain.
  return (
    strongest &&
    concatenateEpisodes(
      strongest,
      parts.filter((part) => strength(part) > 0 || strength(strongest) === 0),
    )
  );
}

/** The times of those of `later` that directly follow one of `earlier`. Both are oldest first. */
function listFollowing(earlier: readonly number[], later: readonly number[]): number[] {
  let passed = 0;
  return later.filter((at) => {
    const passedBefore = passed;
    while ((earlier[passed] ?? Infinity) <= at) passed += 1;
    return passed > passedBefore;
  });
}

/** Among hundreds of parts, timing misleads in one now and then. One scan of them all would see that the rest differ. */
function isTypical(parts: readonly Episode[], [initiatorSent = [], reverterSent = []]: readonly number[][]): boolean {
  const rounds = sumBy(parts, ({ times }) => times.length);
  if (rounds >= MIN_FIGHTING_PROPORTION * Math.min(initiatorSent.length, reverterSent.length)) return true;
  const spans = mergeSpans(compact(parts.map(({ times }) => enclosingSpan(times))));
  const following = listFollowing(initiatorSent, reverterSent);
  const whileFighting = following.filter((at) => spans.some((span) => spanContains(span, at)));
  return Math.max(rounds, whileFighting.length) >= MIN_FIGHTING_PROPORTION * following.length;
}

/** `listSent` gives the times at which each writer of a fight wrote. */
function joinIfTypical(
  parts: readonly Episode<RoundsDetail>[],
  listSent: (fight: Episode<RoundsDetail>) => number[][],
): Episode<RoundsDetail> | undefined {
  const strongest = maxBy(parts, strength);
  if (!strongest || strongest.detail.confidence === 'proven') return joinByConfidence(parts);
  // Timing near a limit is likely in some parts and suspected in others, and one scan would count the rounds of all.
  const fight = concatenateEpisodes(strongest, parts);
  const [sent, equallyStrong] = [listSent(fight), parts.filter((part) => strength(part) === strength(fight))];
  if (isTypical(equallyStrong, sent)) return fight;
  return isTypical(parts, sent) ? { ...fight, detail: { ...fight.detail, confidence: 'suspected' } } : undefined;
}

/** A joined fight has the roles of its first part, which must be those of most of its rounds. */
function sortByUsualRoles(parts: readonly Episode<RoundsDetail>[]): Episode<RoundsDetail>[] {
  const byRoles = groupBy(parts, ({ writers }) => writers.map(writerKey).join('\n'));
  return sortBy([...byRoles.values()], [(alike) => -sumBy(alike, ({ times }) => times.length)]).flat();
}

/** A fight is over the fields of all its parts. Of the lists of sent and refused writes, only the reverters' are kept. */
export function joinPartsOfFights(episodes: Episode<FightDetail>[]): Episode<FightDetail>[] {
  const lists = mergeAlike(episodes.filter((episode) => !hasRounds(episode)));
  const findLists = (writer: Writer | undefined, fight: RoundsDetail) =>
    lists.filter(
      ({ writers, detail }) =>
        detail.type !== 'rounds' && detail.isOfStatus === isOverStatus(fight) && isEqual(writers, [writer]),
    );
  const groups = groupEpisodes(episodes.filter(hasRounds), (detail) => String(isOverStatus(detail)));
  const fights = groups.map(sortByUsualRoles).flatMap((parts) => {
    const fight = joinIfTypical(parts, ({ writers, detail }) =>
      writers.map((writer) => findLists(writer, detail).find((list) => list.detail.type === 'sent')?.times ?? []),
    );
    if (!fight) return [];
    const allFlips = uniqBy(
      parts.flatMap(({ detail }) => detail.flips),
      ({ field }) => field,
    );
    return { ...fight, detail: { ...fight.detail, flips: sortBy(allFlips, ['field']).slice(0, MAX_REPORTED_FIELDS) } };
  });
  return [...fights, ...uniq(fights.flatMap(({ writers, detail }) => findLists(writers[1], detail)))];
}

/** The scan of the whole history is used for its time if it shows more there than the scans of single slices do. */
export function mergeFights(episodes: Episode<FightDetail>[]): Episode<FightDetail>[] {
  return groupEpisodes(episodes, ({ type }) => type).flatMap((parts) => {
    const [ofHistory, ofSlices] = partition(parts, ({ isOfWholeHistory }) => isOfWholeHistory === true);
    const [whole, sliced] = [joinByConfidence(ofHistory), joinByConfidence(ofSlices)];
    if (!whole || !sliced) return whole ?? sliced ?? [];
    const after = { ...ALL_TIME, from: (whole.times.at(-1) ?? 0) + Math.max(1, whole.durations.at(-1) ?? 0) + 1 };
    const later = ofSlices.map((part) => clipEpisode(part, after)).filter(({ times }) => times.length > 0);
    const extended = joinByConfidence([whole, ...later]) ?? whole;
    const isBetter = (strength(whole) - strength(sliced) || extended.times.length - sliced.times.length) > 0;
    return isBetter ? extended : sliced;
  });
}
