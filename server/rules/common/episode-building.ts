// Makes and joins the episodes of the rules that scan writes.
import type { Write } from '../../../shared/domain/facts';
import { clipEpisode, type Episode } from '../../../shared/domain/model';
import { writerKey } from '../../../shared/domain/writes/writers';
import { concatenate, groupBy, isAscending } from '../../../shared/lib/lists';
import { ALL_TIME, MINUTE } from '../../../shared/lib/time';
import type { DraftEpisode } from '../rule';
import type { Timed } from './bursts';

/** Every repetition gives evidence up to this many. After that, one does in each `SAMPLE_INTERVAL`, and the last. */
const UNSAMPLED_REPETITIONS = 12;
const SAMPLE_INTERVAL = 2 * MINUTE;

/** How far the sampling of an episode has come. */
export interface SamplingState {
  /** The repetitions so far, up to the number that all give evidence. */
  count: number;
  lastSampledAt: number;
}

/** Selects the repetitions that give evidence. Each is a list of its writes, or of the evidence that cites them. */
export function sampleRepetitions<Repetition extends readonly Timed[]>(
  repetitions: readonly Repetition[],
  { count, lastSampledAt }: SamplingState = { count: 0, lastSampledAt: 0 },
): { sampled: Repetition[]; state: SamplingState } {
  const sampled = repetitions.filter((records, index) => {
    const at = records[0]?.at ?? 0;
    const isDue = count + index < UNSAMPLED_REPETITIONS || at - lastSampledAt >= SAMPLE_INTERVAL;
    if (isDue) lastSampledAt = at;
    return isDue || index === repetitions.length - 1;
  });
  return { sampled, state: { count: Math.min(count + repetitions.length, UNSAMPLED_REPETITIONS), lastSampledAt } };
}

/** An episode in which each write is one repetition. All the writes are by one writer. */
export const createSingleWriterEpisode = <Detail>(writes: readonly Write[], detail: Detail): DraftEpisode<Detail> => ({
  writers: writes.slice(0, 1).map(({ user, manager }) => ({ user, manager })),
  times: writes.map(({ at }) => at),
  durations: [],
  repetitions: writes.map((write) => [write]),
  detail,
});

type EpisodeGroup<Detail> = [Episode<Detail>, ...Episode<Detail>[]];

/** Groups the episodes that have the same object, the same writers in any order, and the same `detailKey`. */
export function groupEpisodes<D>(episodes: readonly Episode<D>[], detailKey: (detail: D) => string): EpisodeGroup<D>[] {
  const groupKey = ({ detail, object, writers }: Episode<D>): string =>
    [detailKey(detail), object, ...writers.map(writerKey).toSorted()].join('\n');
  return [...groupBy(episodes, groupKey).values()] as EpisodeGroup<D>[];
}

/** One episode with the repetitions and evidence of all `parts`, and the writers and detail of `base`. */
export function concatenateEpisodes<D>(base: Episode<D>, parts: readonly Episode<D>[]): Episode<D> {
  if (parts.length === 1) return base;
  const joined = {
    ...base,
    times: concatenate(parts.map(({ times }) => times)),
    durations: concatenate(parts.map(({ durations }) => durations)),
    evidence: concatenate(parts.map(({ evidence }) => evidence)),
  };
  const { times, durations } = joined;
  if (isAscending(times)) return joined;
  const order = [...times.keys()].toSorted((a, b) => (times[a] ?? 0) - (times[b] ?? 0));
  const reorder = (numbers: number[]) => (numbers.length > 0 ? order.map((index) => numbers[index] ?? 0) : []);
  return { ...joined, times: reorder(times), durations: reorder(durations) };
}

/** Joins the episodes that have the same object, writers and detail. */
export const mergeAlike = <D>(episodes: readonly Episode<D>[]): Episode<D>[] =>
  groupEpisodes(episodes, (detail) => JSON.stringify(detail)).map((parts) => concatenateEpisodes(parts[0], parts));

/** Like `concatenateEpisodes`, but what the scan of the whole history found is not counted again from the slices. */
export function joinScans<D>(base: Episode<D>, parts: readonly Episode<D>[]): Episode<D> {
  const whole = parts.find(({ isOfWholeHistory }) => isOfWholeHistory);
  if (!whole) return concatenateEpisodes(base, parts);
  const afterWhole = { ...ALL_TIME, from: (whole.times.at(-1) ?? 0) + 1 };
  const later = parts.map((part) => clipEpisode(part, afterWhole)).filter(({ times }) => times.length > 0);
  return { ...concatenateEpisodes(whole, [whole, ...later]), detail: base.detail };
}
