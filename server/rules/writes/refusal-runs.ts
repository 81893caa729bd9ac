// Finds runs of refusals: the writes that one writer had refused with one code, with no success in between.
import { partition, sortBy } from 'es-toolkit';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import type { Episode } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { isRefusalCode } from '../../../shared/domain/writes/refusals';
import { writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { groupBy } from '../../../shared/lib/lists';
import { MINUTE, spanContains, type Span } from '../../../shared/lib/time';
import { concatenateEpisodes, createSingleWriterEpisode, groupEpisodes, joinScans } from '../common/episode-building';
import type { DraftEpisode } from '../rule';
import { HTTP_TOO_MANY_REQUESTS } from './write-filters';

export type RefusalThresholds = { refusals: number; minutes: number };

/** `verb` and `subresource` are those of the last refusal. The scan of a part also describes a success in this way. */
export interface RefusalRun extends Pick<Write, 'code' | 'verb' | 'subresource'> {
  /** From the first to the last refusal that the scan saw, which may reach beyond the scan's own slice. */
  seen: Span;
  /** When the success that ended the run came, if the scan saw one. */
  acceptedAt: number | null;
}

export const isLongEnough = (times: readonly number[], { refusals, minutes }: RefusalThresholds): boolean =>
  times.length >= refusals && (times.at(-1) ?? 0) - (times[0] ?? 0) >= minutes * MINUTE;

/** A busy server turns a create away before it reads the name, so the retry that succeeds is logged under another key. */
const isCounted = ({ code, object }: Write): boolean =>
  isRefusalCode(code) && (code !== HTTP_TOO_MANY_REQUESTS || parseObjectKey(object).name !== '');

/** RBAC grants the status apart from the object, so a success on one says nothing about the other. */
const senderKey = (writer: Writer, { subresource }: Pick<Write, 'subresource'>): string =>
  `${writerKey(writer)}\n${subresource === 'status'}`;

const groupBySender = (writes: readonly Write[]): Write[][] => [
  ...groupBy(writes, (write) => senderKey(write, write)).values(),
];

function describeRun({ code, verb, subresource, at }: Write, from: number, acceptedAt: number | null): RefusalRun {
  return { code, verb, subresource, seen: { from, to: at }, acceptedAt };
}

/** Lists one sender's runs of any length. A run that no success precedes, or none follows, may go on beyond the writes. */
function listRuns(writes: readonly Write[]): { episode: DraftEpisode<RefusalRun>; mayGoOn: boolean }[] {
  const successes = writes.filter(isAccepted);
  let successesSoFar = 0;
  const bySuccessesBefore = groupBy(writes, (write) => (isAccepted(write) ? successesSoFar++ : successesSoFar));
  return [...bySuccessesBefore].flatMap(([index, stretch]) =>
    [...groupBy(stretch.filter(isCounted), ({ code }) => code).values()].flatMap((run) => {
      const [first, last] = [run[0], run.at(-1)];
      if (!first || !last) return [];
      const episode = createSingleWriterEpisode(run, describeRun(last, first.at, successes[index]?.at ?? null));
      return { episode, mayGoOn: index === 0 || index === successes.length };
    }),
  );
}

export function findRefusalRuns(writes: readonly Write[], thresholds: RefusalThresholds): DraftEpisode<RefusalRun>[] {
  if (writes.filter(isCounted).length < thresholds.refusals) return [];
  return groupBySender(writes)
    .flatMap(listRuns)
    .flatMap(({ episode }) => (isLongEnough(episode.times, thresholds) ? episode : []));
}

/** Each sender's first success in the span is an episode too, because it ends the runs of the earlier parts. */
export function findPartsOfRuns(
  writes: readonly Write[],
  thresholds: RefusalThresholds,
  span: Span,
): DraftEpisode<RefusalRun>[] {
  return groupBySender(writes.filter(({ at }) => spanContains(span, at))).flatMap((own) => {
    const runs = own.some(isCounted) ? listRuns(own) : [];
    const episodes = runs.flatMap(({ episode, mayGoOn }) =>
      mayGoOn || isLongEnough(episode.times, thresholds) ? episode : [],
    );
    const success = own.find(isAccepted);
    if (!success) return episodes;
    return [
      ...episodes,
      { ...createSingleWriterEpisode([success], describeRun(success, success.at, success.at)), repetitions: [] },
    ];
  });
}

/** The parts of one run have the same code, and the same success after them. */
export function joinPartsOfRuns(episodes: Episode<RefusalRun>[], thresholds: RefusalThresholds): Episode<RefusalRun>[] {
  const bySender = groupBy(episodes, ({ writers, detail }) =>
    writers.map((writer) => senderKey(writer, detail)).join(),
  );
  return [...bySender.values()].flatMap((own) => {
    const [refusals, successes] = partition(own, ({ detail }) => isRefusalCode(detail.code));
    const ended = refusals.map(({ detail, ...episode }) => {
      const acceptedAt =
        detail.acceptedAt ??
        successes.find((success) => success.detail.seen.from > detail.seen.to)?.detail.acceptedAt ??
        null;
      return { ...episode, detail: { ...detail, acceptedAt } };
    });
    return groupEpisodes(ended, ({ code, acceptedAt }) => `${code} ${acceptedAt}`).flatMap((parts) => {
      const [first, last = first] = [parts[0], parts.at(-1)];
      const detail = { ...last.detail, seen: { from: first.detail.seen.from, to: last.detail.seen.to } };
      const run = concatenateEpisodes({ ...last, detail }, parts);
      return isLongEnough(run.times, thresholds) ? run : [];
    });
  });
}

/** Two scans saw the same run only if they share a refusal. Otherwise a success may lie where neither of them looked. */
export function mergeRefusalRuns(episodes: Episode<RefusalRun>[]): Episode<RefusalRun>[] {
  return groupEpisodes(episodes, ({ code, subresource }) => `${code} ${subresource === 'status'}`).flatMap((group) => {
    let [runIndex, runEnd] = [0, -Infinity];
    const runs = groupBy(sortBy(group, [({ detail }) => detail.seen.from]), ({ detail: { seen } }) => {
      if (seen.from > runEnd) runIndex += 1;
      runEnd = Math.max(runEnd, seen.to);
      return runIndex;
    });
    return [...runs.values()].flatMap((parts) => {
      const last = sortBy(parts, [({ detail }) => detail.seen.to, ({ detail }) => detail.acceptedAt ?? 0]).at(-1);
      return last ? joinScans(last, parts) : [];
    });
  });
}
