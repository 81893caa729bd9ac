// Scans a busy object's writes in parts, and joins what they show to the episodes that one scan of them all would give.
// Each repetition counts in the part in which it begins. Those too slow for a part are found among the rare writes.
import { difference, isEqual, sortBy, uniq } from 'es-toolkit';
import type { FieldText, Write } from '../../../shared/domain/facts';
import type { Episode, Evidence } from '../../../shared/domain/model';
import { writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { hash } from '../../../shared/lib/hash';
import { spanContains, type Span } from '../../../shared/lib/time';
import { citeWrite } from '../common/citations';
import { sampleRepetitions, type SamplingState } from '../common/episode-building';
import { RULES, type Thresholds } from '../registry';
import type { DraftEpisode } from '../rule';
import { listRulesForObject, prepareWrites } from '../scan-writes';
import { selectRareWrites } from './rare-writes';

/** Among the rare writes, an episode that no part shows must have a rare write in this proportion of its repetitions. */
const MIN_RARE_PROPORTION = 0.5;

/** What a part must know of an episode in the earlier parts in order to continue it. */
interface EpisodeState {
  ruleKind: string;
  writers: Writer[];
  sampling?: SamplingState;
}

/** By `episodeKey`. */
export type EpisodeStates = Record<string, EpisodeState>;

export interface PartEpisode extends Omit<Episode, 'evidence'> {
  /** The evidence of each repetition that the whole episode may cite. */
  samples: Evidence[][];
}

/** What a part leaves to the scan of the rare writes. Writes are named by their times. */
export interface Leftovers {
  rare: number[];
  /** The rare writes and their neighbours are in one of these two lists. */
  afterKept: number[];
  afterGaps: number[];
  /** Differs whenever one of those writes does. */
  checksum: number;
  /** The repetitions with a rare write that the part has counted, by `episodeKey`. */
  counted: Record<string, number[]>;
}

export interface PartScan {
  episodes: PartEpisode[];
  /** The states of its own episodes, before and after it. */
  before: EpisodeStates;
  after: EpisodeStates;
  leftovers: Leftovers;
}

export interface PartInput {
  object: string;
  /** The writes in `span` and some on each side of it, oldest first. */
  writes: readonly Write[];
  span: Span;
  fieldTexts: readonly FieldText[];
  /** The states after all earlier parts. */
  states: EpisodeStates;
  thresholds: Thresholds;
}

type Draft = DraftEpisode<unknown> & { ruleKind: string };

const episodeKey = ({ ruleKind, writers }: Pick<Episode, 'ruleKind' | 'writers'>): string =>
  [ruleKind, ...writers.map(writerKey).toSorted()].join('\n');

const listRoles = (states: EpisodeStates, kind: string): Writer[][] =>
  Object.values(states).flatMap(({ ruleKind, writers }) => (ruleKind === kind ? [writers] : []));

function filterRepetitions(draft: Draft, isKept: (at: number, writes: readonly Write[]) => boolean): Draft {
  const flags = draft.times.map((at, index) => isKept(at, draft.repetitions[index] ?? []));
  const filter = <T>(list: T[]): T[] => list.filter((_, index) => flags[index]);
  return {
    ...draft,
    times: filter(draft.times),
    durations: filter(draft.durations),
    repetitions: filter(draft.repetitions),
  };
}

const selectWithRareWrite = (draft: Draft, rareTimes: ReadonlySet<number>): Draft =>
  filterRepetitions(draft, (at, writes) => rareTimes.has(at) || rareTimes.has(writes.at(-1)?.at ?? at));

/** The first repetition is always cited, since it may turn out to begin the episode. */
function citeSamples({ repetitions, ...draft }: Draft, object: string, earlier?: SamplingState) {
  const { sampled, state } = sampleRepetitions(repetitions, earlier);
  const samples = uniq([...repetitions.slice(0, 1), ...sampled]).map((writes) => writes.map(citeWrite));
  return { episode: { ...draft, object, samples } satisfies PartEpisode, sampling: state };
}

/** A write is rare if fewer than `minCommon` are like it. */
export function scanPart({ object, span, states, thresholds, ...input }: PartInput, minCommon: number): PartScan {
  const { writes, fields } = prepareWrites(input.writes, input.fieldTexts);
  const { rare, kept, afterGaps } = selectRareWrites(writes, span, minCommon);
  const listTimes = (listed: Iterable<Write>): number[] => Array.from(listed, ({ at }) => at);
  const leftovers: Leftovers = {
    rare: listTimes(rare),
    afterKept: listTimes(kept.filter((write) => !afterGaps.has(write))),
    afterGaps: listTimes(afterGaps),
    checksum: hash(kept.map(({ path, line, at }) => `${path} ${line} ${at}`).join()),
    counted: {},
  };
  const result: PartScan = { episodes: [], before: {}, after: {}, leftovers };
  const rareTimes = new Set(leftovers.rare);
  for (const { kind, scan } of listRulesForObject(object, 'slice', thresholds)) {
    const part = {
      span,
      earlierRoles: listRoles(states, kind),
      timesAfterGaps: new Set<number>(),
      minCommonWrites: minCommon,
    };
    for (const found of scan?.findEpisodes(writes, thresholds[kind], fields, part) ?? []) {
      const draft = filterRepetitions({ ...found, ruleKind: kind }, (at) => spanContains(span, at));
      const [key, isCited] = [episodeKey(draft), draft.repetitions.length > 0];
      const withRare = scan?.readsRareWrites && isCited ? selectWithRareWrite(draft, rareTimes).times : [];
      // So few writes can line up by chance. The scan of the rare writes sees enough of them to tell.
      if (withRare.length === draft.times.length) continue;
      if (withRare.length > 0) leftovers.counted[key] = [...(leftovers.counted[key] ?? []), ...withRare];
      const earlier = states[key];
      const { episode, sampling } = citeSamples(draft, object, earlier?.sampling);
      result.episodes.push(episode);
      if (!isCited) continue;
      if (earlier) result.before[key] = earlier;
      result.after[key] = { ruleKind: kind, writers: draft.writers, sampling };
    }
  }
  return result;
}

/** Whether the part would be scanned to the same result after earlier parts that end in these states. */
export const followsOn = ({ before, after }: PartScan, states: EpisodeStates): boolean =>
  Object.keys(after).every((key) => isEqual(before[key], states[key]));

/** `input.writes` are the writes that `leftovers` name. Returns only the repetitions that no part has counted. */
export function scanRareWrites(
  { object, span, states, thresholds, ...input }: PartInput,
  leftovers: readonly Leftovers[],
): PartEpisode[] {
  const { writes, fields } = prepareWrites(input.writes, input.fieldTexts);
  const collect = (select: (own: Leftovers) => number[] | undefined): number[] =>
    leftovers.flatMap((own) => select(own) ?? []);
  const rareTimes = new Set(collect(({ rare }) => rare));
  const timesAfterGaps = new Set(
    difference(
      collect(({ afterGaps }) => afterGaps),
      collect(({ afterKept }) => afterKept),
    ),
  );
  return listRulesForObject(object, 'slice', thresholds).flatMap(({ kind, scan }) => {
    if (!scan?.readsRareWrites) return [];
    const part = { span, earlierRoles: listRoles(states, kind), timesAfterGaps };
    return scan.findEpisodes(writes, thresholds[kind], fields, part).flatMap((found) => {
      if (found.repetitions.length === 0) return [];
      const withRare = selectWithRareWrite({ ...found, ruleKind: kind }, rareTimes);
      const key = episodeKey(withRare);
      // The neighbours are only a selection, so a pattern that is mostly among them shows nothing.
      if (!states[key] && withRare.times.length < MIN_RARE_PROPORTION * found.times.length) return [];
      const counted = new Set(collect((own) => own.counted[key]));
      const draft = filterRepetitions(withRare, (at) => spanContains(span, at) && !counted.has(at));
      return citeSamples(draft, object).episode;
    });
  });
}

/** The states that make a later scan of rare writes keep the roles of these episodes. */
export const describeRoles = (episodes: readonly Pick<Episode, 'ruleKind' | 'writers'>[]): EpisodeStates =>
  Object.fromEntries(
    episodes.map(({ ruleKind, writers }) => [episodeKey({ ruleKind, writers }), { ruleKind, writers }]),
  );

/** Joins the episodes of one object's parts, and samples the evidence of each as a whole. */
export function joinParts(partEpisodes: readonly PartEpisode[], thresholds: Thresholds): Episode[] {
  const sampleOf = new Map(
    partEpisodes.flatMap(({ samples }) =>
      samples.flatMap((sample) => sample.map((record) => [record, sample] as const)),
    ),
  );
  const episodes = sortBy(partEpisodes, [({ times }) => times[0] ?? Infinity]).map(({ samples, ...episode }) => ({
    ...episode,
    evidence: samples.flat(),
  }));
  return RULES.flatMap(
    ({ kind, scan }) =>
      scan?.joinParts(
        episodes.filter(({ ruleKind }) => ruleKind === kind),
        thresholds[kind],
      ) ?? [],
  ).map((episode) => {
    const samples = sortBy(uniq(episode.evidence.map((record) => sampleOf.get(record) ?? [])), [
      ([first]) => first?.at ?? 0,
    ]);
    return { ...episode, evidence: sampleRepetitions(samples).sampled.flat() };
  });
}
