// Runs the rules' scans over a cluster's stored writes, one slice of time after another, and caches each result. So
// memory is bounded by a slice and not by the log, and new writes make only their own objects and slices stale.
import { differenceBy, sortBy, sumBy, uniq, unionBy } from 'es-toolkit';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Episode } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import { HOUR, spanContains, type Span } from '../../shared/lib/time';
import { clipEpisode } from '../model/clip-to-window';
import type { Thresholds } from '../rules/registry';
import { listCandidateFilters, scanWrites } from '../rules/scan-writes';
import type { Store, WrittenResource } from '../store/store';
import { rulesFingerprint, saveToCache } from './result-cache';

const SLICE_DURATION = 6 * HOUR;
/** A slice is scanned with this much of each neighbour, so that a slow fight across its edge is seen whole. */
const SLICE_MARGIN = HOUR;
/** Objects are loaded in groups of about this many writes, with each object counted as a few writes more. */
const WRITES_PER_QUERY = 20_000;
const WRITES_PER_OBJECT_OVERHEAD = 20;
/** Raise it when the JSON of a `SliceResult` changes, so that cached ones are made again. */
const RESULT_FORMAT = 3;

export interface SliceResult {
  /** Retention reads this from the cached JSON, to drop the results of time that it has pruned. */
  span: Span;
  /** Names the rules, the thresholds and the writes that it was made from. Null if those were only some of the writes. */
  stamp: string | null;
  episodes: Episode[];
  /** Every resource that was written in the slice, for each log. */
  written: WrittenResource[];
}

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
    private readonly cluster: string,
    private readonly thresholds: Thresholds,
  ) {}

  /** The result of each slice that has writes: from `earlier` or the store's cache if it is current, or else new. */
  async scanAll(earlier?: EarlierScan): Promise<SliceResult[]> {
    const { store, cluster } = this;
    const [slices, cached] = await Promise.all([this.listSlices(), earlier ? [] : store.listCachedResults(cluster)]);
    const earlierResults = new Map(earlier?.slices.map((result) => [result.span.from, result]));
    const results: SliceResult[] = [];
    for (const { span, stamp } of slices) {
      const name = `slice ${span.from}`;
      const body = cached.find((row) => row.name === name && row.stamp === stamp)?.body;
      let result = body ? (JSON.parse(body) as SliceResult) : earlierResults.get(span.from);
      if (stamp === null) result = { stamp, ...(await this.scanSlice(span)) };
      else if (result?.stamp !== stamp) {
        result = { stamp, ...(await this.scanSlice(span, result, result && earlier?.revision)) };
        void saveToCache(store, { cluster, name, stamp, body: JSON.stringify(result) });
      }
      results.push(result);
    }
    return results;
  }

  private async listSlices(): Promise<Pick<SliceResult, 'span' | 'stamp'>[]> {
    const { store, cluster } = this;
    const [hours, partialHours] = await Promise.all([
      store.countWritesPerHour(cluster),
      store.listHoursOutsideScope(cluster),
    ]);
    const starts = uniq(hours.filter(({ writes }) => writes > 0).map(({ ts }) => ts - (ts % SLICE_DURATION)));
    return starts.map((from) => {
      const span = { from, to: from + SLICE_DURATION - 1 };
      if (partialHours.some((hour) => spanContains(withMargin(span), hour))) return { span, stamp: null };
      const changes = sumBy(hours, (hour) => (spanContains(withMargin(span), hour.ts) ? hour.changes : 0));
      return { span, stamp: `${rulesFingerprint(this.thresholds)} ${RESULT_FORMAT} ${changes}` };
    });
  }

  /** With an outdated result and its revision, only the objects that were written after that are scanned again. */
  private async scanSlice(span: Span, outdated?: SliceResult, revision = 0): Promise<Omit<SliceResult, 'stamp'>> {
    const { store, cluster, thresholds } = this;
    const [candidates, newlyWritten] = await Promise.all([
      store.findCandidateObjects(cluster, withMargin(span), listCandidateFilters(thresholds), revision),
      store.listWrittenResources(cluster, span, revision),
    ]);
    const episodes = differenceBy(outdated?.episodes ?? [], candidates, ({ object }) => object);
    for (const objects of groupForLoading(candidates)) {
      const [writes, fieldTexts] = await Promise.all([
        store.listObjectWrites(cluster, objects, withMargin(span)),
        store.listFieldTexts(cluster, objects),
      ]);
      for (const objectEpisodes of scanWrites(writes, 'audited', fieldTexts, thresholds)) {
        episodes.push(...objectEpisodes.map((episode) => clipEpisode(episode, span)));
        await yieldToEventLoop();
      }
    }
    const nonEmpty = episodes.filter(({ times }) => times.length > 0);
    const written = unionBy(outdated?.written ?? [], newlyWritten, (row) => JSON.stringify(row));
    return { span, episodes: sortBy(nonEmpty, ['object']), written };
  }
}

function groupForLoading(candidates: readonly { object: string; writes: number }[]): string[][] {
  let writesSoFar = 0;
  const groups = groupBy(candidates, ({ writes }) => {
    writesSoFar += writes + WRITES_PER_OBJECT_OVERHEAD;
    return Math.floor(writesSoFar / WRITES_PER_QUERY);
  });
  return [...groups.values()].map((group) => group.map(({ object }) => object));
}
