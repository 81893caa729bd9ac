// Runs the rules' scans over a cluster's stored writes, one slice of time after another, and caches each result. So
// memory is bounded by a slice and not by the log, and new writes make only their own objects and slices stale. A
// pattern that is too slow for a slice is found by one more scan, of the whole history.
import { differenceBy, partition, sortBy, sumBy, unionBy, uniq } from 'es-toolkit';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { ClusterRecord } from '../../shared/domain/cluster';
import { clipEpisode, type Episode } from '../../shared/domain/model';
import { subjectName } from '../../shared/domain/object-keys';
import { formatList, formatNumber } from '../../shared/format/values';
import { groupBy } from '../../shared/lib/lists';
import { HOUR, spanContains, type Span } from '../../shared/lib/time';
import type { Thresholds } from '../rules/registry';
import { listCandidateFilters, scanWrites, type ScanSource } from '../rules/scan-writes';
import type { Store, WrittenResource } from '../store/store';
import { rulesFingerprint, saveToCache } from './result-cache';

const SLICE_DURATION = 6 * HOUR;
/** A slice is scanned with this much of each neighbour, so that a slow fight across its edge is seen whole. */
const SLICE_MARGIN = HOUR;
/** An object with more writes than this is not scanned as a whole, since they would all be in memory at once. */
const MAX_HISTORY_WRITES = 50_000;
/** Objects are loaded in groups of about this many writes, with each object counted as a few writes more. */
const WRITES_PER_QUERY = 20_000;
const WRITES_PER_OBJECT_OVERHEAD = 20;
/** Shapes of this length in all take about as much memory as one more write. */
const SHAPE_LENGTH_PER_WRITE = 250;
/** Raise it when the JSON of a `SliceResult` changes, so that cached ones are made again. */
const RESULT_FORMAT = 4;

export interface SliceResult {
  /** The name under which it is cached. */
  name: string;
  /** Retention reads this from the cached JSON, to drop the results of time that it has pruned. */
  span: Span;
  /** Names the rules, the thresholds and the writes that it was made from. Null if those were only some of the writes. */
  stamp: string | null;
  episodes: Episode[];
  /** Every resource that was written in the slice, for each log. */
  written: WrittenResource[];
  /** The objects that had too many writes to be scanned as a whole. */
  tooBusy: string[];
}

type Candidate = { object: string; writes: number; shapeLength: number };
type Slice = Pick<SliceResult, 'name' | 'span' | 'stamp'>;
type ScanResult = Pick<SliceResult, 'episodes' | 'written' | 'tooBusy'>;

const HISTORY_NAME = 'history';

/** The slices of an earlier analysis, and the cluster's revision at that time. */
export interface EarlierScan {
  slices: SliceResult[];
  revision: number;
}

const withMargin = ({ from, to }: Span): Span => ({ from: from - SLICE_MARGIN, to: to + SLICE_MARGIN });

/** Scans one cluster's writes with one set of thresholds. */
export class SliceScanner {
  constructor(
    private readonly store: Store,
    private readonly record: Pick<ClusterRecord, 'key' | 'live'>,
    private readonly thresholds: Thresholds,
  ) {}

  private get cluster(): string {
    return this.record.key;
  }

  /** The result of each slice that has writes: from `earlier` or the store's cache if it is current, or else new. */
  async scanAll(earlier?: EarlierScan): Promise<SliceResult[]> {
    const { store, cluster } = this;
    const [slices, cached] = await Promise.all([this.listSlices(), earlier ? [] : store.listCachedResults(cluster)]);
    const earlierResults = new Map(earlier?.slices.map((result) => [result.name, result]));
    const results: SliceResult[] = [];
    for (const slice of slices) {
      const { name, span, stamp } = slice;
      const body = cached.find((row) => row.name === name && row.stamp === stamp)?.body;
      let result = body ? (JSON.parse(body) as SliceResult) : earlierResults.get(name);
      const scan = (outdated?: SliceResult) =>
        name === HISTORY_NAME ? this.scanHistory(span) : this.scanSlice(span, outdated, outdated && earlier?.revision);
      if (stamp === null) result = { ...slice, ...(await scan()) };
      else if (result?.stamp !== stamp) {
        result = { ...slice, ...(await scan(result)) };
        void saveToCache(store, { cluster, name, stamp, body: JSON.stringify(result) });
      }
      results.push(result);
    }
    return results;
  }

  private async listSlices(): Promise<Slice[]> {
    const { store, cluster } = this;
    const [hours, partialHours] = await Promise.all([
      store.countWritesPerHour(cluster),
      store.listHoursOutsideScope(cluster),
    ]);
    const describe = (name: string, span: Span, read: Span): Slice => {
      if (partialHours.some((hour) => spanContains(read, hour))) return { name, span, stamp: null };
      const changes = sumBy(hours, (hour) => (spanContains(read, hour.ts) ? hour.changes : 0));
      return { name, span, stamp: `${rulesFingerprint(this.thresholds)} ${RESULT_FORMAT} ${changes}` };
    };
    const busyHours = hours.filter(({ writes }) => writes > 0).map(({ ts }) => ts);
    const slices = uniq(busyHours.map((hour) => hour - (hour % SLICE_DURATION))).map((from) => {
      const span = { from, to: from + SLICE_DURATION - 1 };
      return describe(`slice ${from}`, span, withMargin(span));
    });
    const [first = 0, last = 0] = [busyHours[0], busyHours.at(-1)];
    if (slices.length < 2 || last - first <= SLICE_MARGIN) return slices;
    // A live cluster's last hour is left to its slice, or else every batch would have all of the history read again.
    const history = { from: first, to: last + (this.record.live ? 0 : HOUR) - 1 };
    return [...slices, describe(HISTORY_NAME, history, history)];
  }

  /** With an outdated result and its revision, only the objects that were written after that are scanned again. */
  private async scanSlice(span: Span, outdated?: SliceResult, revision = 0): Promise<ScanResult> {
    const { store, cluster, thresholds } = this;
    const [candidates, newlyWritten] = await Promise.all([
      store.findCandidateObjects(cluster, withMargin(span), listCandidateFilters(thresholds), revision),
      store.listWrittenResources(cluster, span, revision),
    ]);
    const unchanged = differenceBy(outdated?.episodes ?? [], candidates, ({ object }) => object);
    const scanned = await this.scanObjects(candidates, withMargin(span), 'slice');
    const episodes = [...unchanged, ...scanned.map((episode) => clipEpisode(episode, span))];
    const written = unionBy(outdated?.written ?? [], newlyWritten, (row) => JSON.stringify(row));
    return {
      episodes: sortBy(
        episodes.filter(({ times }) => times.length > 0),
        ['object'],
      ),
      written,
      tooBusy: [],
    };
  }

  /** An object whose writes all lie within a slice's margin was seen whole by that slice. */
  private async scanHistory(span: Span): Promise<ScanResult> {
    const filters = listCandidateFilters(this.thresholds, 'history').map((filter) => ({
      ...filter,
      minDuration: SLICE_MARGIN,
    }));
    const candidates = await this.store.findCandidateObjects(this.cluster, span, filters);
    const [tooBusy, others] = partition(candidates, ({ writes }) => writes > MAX_HISTORY_WRITES);
    return {
      episodes: await this.scanObjects(others, span, 'history'),
      written: [],
      tooBusy: tooBusy.map(({ object }) => object),
    };
  }

  private async scanObjects(candidates: readonly Candidate[], span: Span, source: ScanSource): Promise<Episode[]> {
    const { store, cluster, thresholds } = this;
    const episodes: Episode[] = [];
    for (const objects of groupForLoading(candidates)) {
      const [writes, fieldTexts] = await Promise.all([
        store.listObjectWrites(cluster, objects, span),
        store.listFieldTexts(cluster, objects),
      ]);
      for (const objectEpisodes of scanWrites(writes, source, fieldTexts, thresholds)) {
        episodes.push(...objectEpisodes);
        await yieldToEventLoop();
      }
    }
    return episodes;
  }
}

/** The sentence for a report, if any object had too many writes to be scanned as a whole. */
export function describeTooBusyObjects(slices: readonly SliceResult[]): string[] {
  const objects = slices.flatMap(({ tooBusy }) => tooBusy).map((object) => subjectName(object));
  const cause = `over ${formatNumber(MAX_HISTORY_WRITES)} writes each`;
  return objects.length > 0
    ? [`A fight with rounds over an hour apart would not show on ${formatList(objects)}, with ${cause}.`]
    : [];
}

function groupForLoading(candidates: readonly Candidate[]): string[][] {
  let writesSoFar = 0;
  const groups = groupBy(candidates, ({ writes, shapeLength }) => {
    writesSoFar += writes + shapeLength / SHAPE_LENGTH_PER_WRITE + WRITES_PER_OBJECT_OVERHEAD;
    return Math.floor(writesSoFar / WRITES_PER_QUERY);
  });
  return [...groups.values()].map((group) => group.map(({ object }) => object));
}
