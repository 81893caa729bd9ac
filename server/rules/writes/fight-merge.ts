// Joins what separate scans found of one fight.
import { isEqual, maxBy, partition, sortBy, uniqBy } from 'es-toolkit';
import { clipEpisode, type Episode } from '../../../shared/domain/model';
import { ALL_TIME } from '../../../shared/lib/time';
import { concatenateEpisodes, groupEpisodes, mergeAlike } from '../common/episode-building';
import { hasRounds, type FightDetail, type RoundsDetail } from './fight-round';
import { MAX_REPORTED_FIELDS } from './fight-scan';

const CONFIDENCES_WEAKEST_FIRST = ['suspected', 'likely', 'proven'];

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

/** A fight is over the fields of all its parts. Of the lists of sent and refused writes, only the reverters' are kept. */
export function joinPartsOfFights(episodes: Episode<FightDetail>[]): Episode<FightDetail>[] {
  const groups = groupEpisodes(episodes.filter(hasRounds), (detail) => String(isOverStatus(detail)));
  const fights = groups.flatMap((parts) => {
    const fight = joinByConfidence(parts);
    const allFlips = uniqBy(parts.flatMap(({ detail }) => detail.flips), ({ field }) => field);
    const flips = sortBy(allFlips, ['field']).slice(0, MAX_REPORTED_FIELDS);
    return fight ? { ...fight, detail: { ...fight.detail, flips } } : [];
  });
  const isOfReverter = ({ writers: [writer], detail }: Episode<FightDetail>): boolean =>
    detail.type !== 'rounds' &&
    fights.some((fight) => isOverStatus(fight.detail) === detail.isOfStatus && isEqual(fight.writers[1], writer));
  return [...fights, ...mergeAlike(episodes.filter(isOfReverter))];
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
