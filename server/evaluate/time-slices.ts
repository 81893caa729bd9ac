// Runs the rules' scans over a cluster's stored writes, for each slice of time, and caches each result. So memory does
// not grow with the log, and new writes make only their own objects and slices stale. A pattern that is too slow for a
// slice is found by one more scan, of the whole history.
import { compact, partition, sortBy, uniq, zip } from 'es-toolkit';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Episode } from '../../shared/domain/model';
import { subjectName } from '../../shared/domain/object-keys';
import { formatList, formatNumber } from '../../shared/format/values';
import { joinParts } from '../rules/parts/scan-parts';
import type { Thresholds } from '../rules/registry';
import type { CachedResult, Store } from '../store/store';
import { rulesFingerprint, saveToCache } from './result-cache';
import { listPartEpisodes, type ScanSetup } from './scans/busy-object';
import { PART_SIZES } from './scans/part-plan';
import { MAX_HISTORY_WRITES, clipEpisodes, scanHistory, scanSlices, type SliceScan } from './scans/scan-slices';
import { HISTORY_NAME, SlicePlan, type Slice } from './scans/slice-plan';

/** Raise it when the JSON of a `CachedSlice` changes, so that cached ones are made again. */
const RESULT_FORMAT = 5;
/** A live cluster's slice is cached again once it has grown by this factor. A restart scans only what came after. */
const GROWTH_BEFORE_SAVING = 1.1;

interface CachedSlice extends Slice, SliceScan, Pick<ClusterRecord, 'epoch' | 'revision'> {
  /** Names the rules, the thresholds and the format that it was made with. */
  rules: string;
  /** What `changes` was when it was last cached. */
  savedChanges: number;
}

export interface SliceResult extends CachedSlice {
  episodes: Episode[];
}

type StaleSlice = Slice & { outdated?: CachedSlice };

/** The steps from each time to the next take under half as many digits as the times. */
const toSteps = (times: number[]): number[] => times.map((at, index) => at - (times[index - 1] ?? 0));

function fromSteps(steps: number[]): number[] {
  let at = 0;
  return steps.map((step) => (at += step));
}

/** Converts the times in the parts of busy objects, which are most of a slice's JSON. */
function convertTimes(slice: CachedSlice, convert: (numbers: number[]) => number[]): CachedSlice {
  const busyObjects = slice.busyObjects.map((scan) => ({
    ...scan,
    parts: scan.parts.map((part) => ({
      ...part,
      episodes: part.episodes.map((episode) => ({ ...episode, times: convert(episode.times) })),
    })),
  }));
  return { ...slice, busyObjects };
}

/** Scans one cluster's writes with one set of thresholds. */
export class SliceScanner {
  private readonly setup: ScanSetup;
  private readonly rules: string;

  constructor(
    store: Store,
    private readonly record: Pick<ClusterRecord, 'key' | 'live' | 'epoch' | 'revision'>,
    thresholds: Thresholds,
    sizes = PART_SIZES,
  ) {
    this.setup = { store, cluster: record.key, thresholds, sizes };
    this.rules = `${rulesFingerprint(thresholds)} ${RESULT_FORMAT}`;
  }

  /** The result of each slice that has writes: from `earlier` or the store's cache if it is current, or else new. */
  async scanAll(earlier?: readonly SliceResult[]): Promise<SliceResult[]> {
    const { store, cluster } = this.setup;
    const { epoch, revision, live } = this.record;
    const [hours, partialHours, known] = await Promise.all([
      store.countWritesPerHour(cluster),
      store.listHoursOutsideScope(cluster),
      earlier ?? this.loadCachedSlices(),
    ]);
    const plan = new SlicePlan(hours, new Set(partialHours));
    const slices = compact([...plan.listSlices(), plan.findHistory(live)]);
    const results = new Map(known.filter(({ changes }) => changes !== null).map((result) => [result.name, result]));
    const stale = slices.flatMap((slice): StaleSlice | [] => {
      const result = results.get(slice.name);
      if (!result || slice.changes === null) return slice;
      if (result.changes !== slice.changes || result.writes !== slice.writes)
        return result.epoch === epoch && result.revision <= revision ? { ...slice, outdated: result } : slice;
      results.set(slice.name, { ...result, epoch, revision });
      return [];
    });
    const toSave: CachedResult[] = [];
    for (const [{ outdated, ...slice }, scan] of await this.scanStale(plan, stale)) {
      const { changes } = slice;
      const savedChanges = outdated?.savedChanges ?? 0;
      const isDue = changes !== null && (!live || changes >= GROWTH_BEFORE_SAVING * savedChanges);
      const result = {
        ...slice,
        ...scan,
        epoch,
        revision,
        rules: this.rules,
        savedChanges: isDue ? changes : savedChanges,
      };
      if (isDue && !store.readOnly)
        toSave.push({
          cluster,
          name: slice.name,
          stamp: this.rules,
          body: JSON.stringify(convertTimes(result, toSteps)),
        });
      results.set(slice.name, this.addEpisodes(result));
    }
    if (toSave.length > 0) void saveToCache(store, toSave);
    return slices.flatMap(({ name }) => results.get(name) ?? []);
  }

  private async loadCachedSlices(): Promise<SliceResult[]> {
    const rows = await this.setup.store.listCachedResults(this.setup.cluster);
    return rows
      .filter(({ stamp }) => stamp === this.rules)
      .map(({ body }) => this.addEpisodes(convertTimes(JSON.parse(body) as CachedSlice, fromSteps)));
  }

  private async scanStale(plan: SlicePlan, stale: readonly StaleSlice[]): Promise<[StaleSlice, SliceScan][]> {
    const [histories, slices] = partition(stale, ({ name }) => name === HISTORY_NAME);
    const [withBusyObjects, others] = partition(slices, ({ outdated }) => Boolean(outdated?.busyObjects.length));
    const sharingQueries = partition(others, ({ outdated }) => outdated === undefined).flatMap((alike) =>
      plan.groupSlices(alike),
    );
    const scans: [StaleSlice, SliceScan][] = [];
    for (const group of [...withBusyObjects.map((slice) => [slice]), ...sharingQueries])
      for (const scan of zip(group, await scanSlices(this.setup, group))) scans.push(scan);
    for (const history of histories) scans.push([history, await scanHistory(this.setup, history)]);
    return scans;
  }

  private addEpisodes(slice: CachedSlice): SliceResult {
    const ofBusyObjects = slice.busyObjects.flatMap((scan) => joinParts(listPartEpisodes(scan), this.setup.thresholds));
    return {
      ...slice,
      episodes: sortBy([...slice.plainEpisodes, ...clipEpisodes(ofBusyObjects, slice.span)], ['object']),
    };
  }
}

/** The sentences for a report, if any object had too many writes for a slow fight to show. */
export function describeTooBusyObjects(slices: readonly SliceResult[]): string[] {
  const listNames = (objects: string[]): string => formatList(uniq(objects).map((object) => subjectName(object)));
  const tooBusy = slices.flatMap((slice) => slice.tooBusy);
  const crowded = slices.flatMap(({ busyObjects }) =>
    busyObjects.flatMap(({ object, rareScans }) => (rareScans.length > 1 ? object : [])),
  );
  return compact([
    tooBusy.length > 0 &&
      `A fight with rounds over an hour apart would not show on ${listNames(tooBusy)}, with over ${formatNumber(MAX_HISTORY_WRITES)} writes each.`,
    crowded.length > 0 &&
      `A fight with rounds thousands of writes apart might not show on ${listNames(crowded)}, with very many writes of different sorts.`,
  ]);
}
