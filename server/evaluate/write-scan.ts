// Runs the rules' scans over the writes, one slice of time at a time, and keeps each slice's result. New data makes
// only its own objects in its own slices stale, and memory is bounded by a slice, not by the log.
import { maxBy, sum, uniq } from 'es-toolkit';
import { setImmediate as breathe } from 'node:timers/promises';
import { createFieldLookup } from '../../shared/domain/body-shapes';
import type { Episode } from '../../shared/domain/episodes';
import { writerKey } from '../../shared/domain/writers';
import { compareText, groupBy } from '../../shared/lib/lists';
import { spanContains, type Span } from '../../shared/lib/spans';
import { HOUR } from '../../shared/lib/time';
import { clipEpisode } from '../model/clip-to-window';
import { candidateFilters, scanWrites, type Thresholds } from '../rules/registry';
import type { Store } from '../store/store';

const SLICE = 6 * HOUR;
/** A slice is scanned with this much of each neighbour, so that a slow fight across its edge is seen whole. */
const MARGIN = HOUR;
const WRITES_AT_ONCE = 20_000;

export interface Slice {
  span: Span;
  episodes: Episode[];
  resources: string[];
}

/** Each slice that has writes, with a count that changes whenever its result may. */
export async function listSlices(store: Store, cluster: string): Promise<{ span: Span; changes: number }[]> {
  const hours = await store.countWritesPerHour(cluster);
  return uniq(hours.filter(({ writes }) => writes > 0).map(({ ts }) => ts - (ts % SLICE))).map((from) => {
    const span = { from, to: from + SLICE - 1 };
    return {
      span,
      changes: sum(hours.filter(({ ts }) => spanContains(widened(span), ts)).map(({ changes }) => changes)),
    };
  });
}

const widened = ({ from, to }: Span): Span => ({ from: from - MARGIN, to: to + MARGIN });

/** `earlier` is the slice as it was at that revision: only the objects written to since then are scanned again. */
export async function scanSlice(
  store: Store,
  cluster: string,
  span: Span,
  thresholds: Thresholds,
  earlier: Slice & { revision: number } = { span, episodes: [], resources: [], revision: 0 },
): Promise<Slice> {
  const [suspects, resources] = await Promise.all([
    store.findCandidateObjects(cluster, widened(span), candidateFilters(thresholds), earlier.revision),
    store.listWrittenResources(cluster, span, earlier.revision),
  ]);
  let total = 0;
  const batches = groupBy(suspects, ({ writes }) => Math.floor((total += writes + 20) / WRITES_AT_ONCE));
  const stale = new Set(suspects.map(({ object }) => object));
  const episodes = earlier.episodes.filter(({ object }) => !stale.has(object));
  for (const batch of batches.values()) {
    const objects = batch.map(({ object }) => object);
    const [writes, fields] = await Promise.all([
      store.listObjectWrites(cluster, objects, widened(span)),
      store.listFieldTexts(cluster, objects),
    ]);
    const fieldsOf = groupBy(fields, ({ object }) => object);
    for (const [object, some] of groupBy(writes, (write) => write.object)) {
      episodes.push(
        ...scanWrites(object, some, thresholds, createFieldLookup(fieldsOf.get(object) ?? [])).map((episode) =>
          clipEpisode(episode, span),
        ),
      );
      await breathe();
    }
  }
  return {
    span,
    episodes: episodes
      .filter(({ times: beats }) => beats.length > 0)
      .toSorted((a, b) => compareText(a.object, b.object)),
    resources: uniq([...earlier.resources, ...resources]),
  };
}

const STRENGTH = ['suspected', 'likely', 'proven'];

/** Joins the parts of one pattern that lie in successive slices. */
export function joinEpisodes(episodes: readonly Episode[]): Episode[] {
  const keyOf = ({ kind, form, object, writers }: Episode): string =>
    [kind, STRENGTH.includes(form) ? '' : form, object, ...writers.map(writerKey).toSorted()].join('\n');
  return [...groupBy(episodes, keyOf).values()].flatMap((all) => {
    const lead = maxBy(all, ({ form }) => STRENGTH.indexOf(form));
    if (!lead) return [];
    // A hint from another day does not become more rounds of a fight.
    const parts = all.filter(({ form }) => form !== 'suspected' || lead.form === 'suspected');
    const rounds = parts
      .flatMap(({ times: beats, durations: replies }) => beats.map((beat, index) => ({ beat, reply: replies[index] })))
      .toSorted((a, b) => a.beat - b.beat);
    return parts.length === 1
      ? [lead]
      : [
          {
            ...lead,
            times: rounds.map(({ beat }) => beat),
            durations: rounds.flatMap(({ reply }) => reply ?? []),
            evidence: parts.flatMap(({ evidence: proofs }) => proofs),
          },
        ];
  });
}
