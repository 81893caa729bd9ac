// Loads the writes of the objects that a rule could report, and scans them for each slice or for the whole history.
import { differenceBy, omit, partition, unionBy } from 'es-toolkit';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { FieldText, Write } from '../../../shared/domain/facts';
import { clipEpisode, type Episode } from '../../../shared/domain/model';
import { listDistinctLeaves } from '../../../shared/domain/writes/body-shapes';
import { groupBy } from '../../../shared/lib/lists';
import type { Span } from '../../../shared/lib/time';
import { listCandidateFilters, scanWrites } from '../../rules/scan-writes';
import type { WrittenResource } from '../../store/store';
import { BusyObjectScanner, type BusyObjectScan, type ScanSetup } from './busy-object';
import { SLICE_DURATION, SLICE_MARGIN, findSliceStart, withMargin } from './slice-plan';

/** An object with more writes than this is not scanned as a whole, since they would all be in memory at once. */
export const MAX_HISTORY_WRITES = 50_000;
/** Objects are loaded in groups of about this many writes, with each object counted as a few writes more. */
const WRITES_PER_QUERY = 20_000;
const WRITES_PER_OBJECT_OVERHEAD = 20;
/** Shapes of this length in all take about as much memory as one more write. */
const SHAPE_LENGTH_PER_WRITE = 250;

export interface SliceScan {
  /** The episodes of the objects that were scanned in one piece. */
  plainEpisodes: Episode[];
  busyObjects: BusyObjectScan[];
  /** Every resource that was written in the slice, for each log. */
  written: WrittenResource[];
  /** The objects that had too many writes to be scanned as a whole. */
  tooBusy: string[];
}

/** An outdated scan. Only the objects that were written to after its revision are scanned again. */
type OutdatedScan = SliceScan & { span: Span; revision: number };
type SpanToScan = { span: Span; outdated?: OutdatedScan };

type Candidate = { object: string; writes: number; shapeLength: number };
type LoadedObject = { object: string; writes: Write[]; fieldTexts: FieldText[] };

export const clipEpisodes = (episodes: readonly Episode[], span: Span): Episode[] =>
  episodes.map((episode) => clipEpisode(episode, span)).filter(({ times }) => times.length > 0);

/** Yields one object at a time, and lets other work run in between. */
async function* loadObjects(
  { store, cluster }: ScanSetup,
  candidates: readonly Candidate[],
  span: Span,
): AsyncGenerator<LoadedObject> {
  let writesSoFar = 0;
  const groups = groupBy(candidates, ({ writes, shapeLength }) => {
    writesSoFar += writes + shapeLength / SHAPE_LENGTH_PER_WRITE + WRITES_PER_OBJECT_OVERHEAD;
    return Math.floor(writesSoFar / WRITES_PER_QUERY);
  });
  for (const group of groups.values()) {
    const objects = group.map(({ object }) => object);
    const [allWrites, fieldTexts] = await Promise.all([
      store.listObjectWrites(cluster, objects, span),
      store.listFieldTexts(cluster, objects),
    ]);
    const textsByObject = groupBy(fieldTexts, ({ object }) => object);
    for (const [object, writes] of groupBy(allWrites, (write) => write.object)) {
      yield { object, writes, fieldTexts: textsByObject.get(object) ?? [] };
      await yieldToEventLoop();
    }
  }
}

/** Groups the writes by the start of each slice that reads them, which for those in a margin are two. */
function groupBySlice(writes: readonly Write[]): Map<number, Write[]> {
  const bySlice = new Map<number, Write[]>();
  for (const write of writes) {
    for (let from = findSliceStart(write.at - SLICE_MARGIN); from <= write.at + SLICE_MARGIN; from += SLICE_DURATION) {
      const own = bySlice.get(from);
      if (own) own.push(write);
      else bySlice.set(from, [write]);
    }
  }
  return bySlice;
}

/** Returns a function that picks the texts of some of an object's writes, so that no slice goes through all of them. */
function indexFieldTexts(fieldTexts: readonly FieldText[]): (writes: readonly Write[]) => FieldText[] {
  const byLeaf = new Map(fieldTexts.map((text) => [text.leaf, text]));
  return (writes) => listDistinctLeaves(writes).flatMap((leaf) => byLeaf.get(leaf) ?? []);
}

/**
 * Scans slices, oldest first, with one set of queries. Either all of them have an outdated scan or none has, and one
 * with a known busy object must be alone.
 */
export async function scanSlices(setup: ScanSetup, slices: readonly SpanToScan[]): Promise<SliceScan[]> {
  const { store, cluster, thresholds, sizes } = setup;
  const whole = { from: slices[0]?.span.from ?? 0, to: slices.at(-1)?.span.to ?? 0 };
  const afterBatch = slices.reduce((lowest, { outdated }) => Math.min(lowest, outdated?.revision ?? 0), Infinity);
  const except = slices.flatMap(({ outdated }) => outdated?.busyObjects.map(({ object }) => object) ?? []);
  const filters = listCandidateFilters(thresholds);
  const minWrites = Math.min(...filters.map((filter) => filter.minWrites));
  // Once a busy object has its parts, the filters need not go through all its writes again for each batch.
  if (afterBatch > 0) filters.push({ minWrites: sizes.maxWrites + 1 });
  const [candidates, newlyWritten] = await Promise.all([
    store.findCandidateObjects(cluster, withMargin(whole), filters, { afterBatch, except }),
    store.listWrittenResources(cluster, whole, SLICE_DURATION, afterBatch),
  ]);
  // The count of a candidate is that of all the slices together.
  const [surelyBusy, toLoad] = partition(candidates, ({ writes }) => slices.length === 1 && writes > sizes.maxWrites);
  const found = new Map(
    slices.map(({ span }) => [
      span.from,
      { span, episodes: [] as Episode[], busy: surelyBusy.map(({ object }) => object) },
    ]),
  );
  for await (const { object, writes, fieldTexts } of loadObjects(setup, toLoad, withMargin(whole))) {
    const pickTexts = slices.length > 1 ? indexFieldTexts(fieldTexts) : () => fieldTexts;
    for (const [from, own] of groupBySlice(writes.filter(({ heartbeat }) => !heartbeat))) {
      const slice = found.get(from);
      if (!slice || own.length < minWrites) continue;
      if (own.length > sizes.maxWrites) slice.busy.push(object);
      else
        slice.episodes.push(
          ...clipEpisodes([...scanWrites(own, 'slice', pickTexts(own), thresholds)].flat(), slice.span),
        );
    }
  }

  const rescanned = new Set(candidates.map(({ object }) => object));
  const writtenBySlice = groupBy(newlyWritten, ({ from }) => from);
  const scans: SliceScan[] = [];
  for (const { span, outdated } of slices) {
    const { episodes = [], busy = [] } = found.get(span.from) ?? {};
    const createScanner = (object: string) => new BusyObjectScanner(setup, object, withMargin(span));
    const busyObjects: BusyObjectScan[] = [];
    for (const scan of outdated?.busyObjects ?? [])
      busyObjects.push(await createScanner(scan.object).update(scan, afterBatch));
    for (const object of busy) busyObjects.push(await createScanner(object).scan());
    const unchanged = outdated?.plainEpisodes.filter(({ object }) => !rescanned.has(object)) ?? [];
    const written = (writtenBySlice.get(span.from) ?? []).map((row) => omit(row, ['from']));
    scans.push({
      plainEpisodes: [...unchanged, ...episodes],
      busyObjects,
      written: unionBy(outdated?.written ?? [], written, (row) => JSON.stringify(row)),
      tooBusy: [],
    });
  }
  return scans;
}

/** An object whose writes all lie within a slice's margin was seen whole by that slice. */
export async function scanHistory(setup: ScanSetup, { span, outdated }: SpanToScan): Promise<SliceScan> {
  const { store, cluster, thresholds } = setup;
  // The history ends earlier once a cluster is live, and the outdated episodes would then reach beyond it.
  const base = outdated && outdated.span.to <= span.to ? outdated : undefined;
  const filters = listCandidateFilters(thresholds, 'history').map((filter) => ({
    ...filter,
    minDuration: SLICE_MARGIN,
  }));
  const news = base && { afterBatch: base.revision, afterTime: base.span.to, except: base.tooBusy };
  const candidates = await store.findCandidateObjects(cluster, span, filters, news);
  const [tooBusy, others] = partition(candidates, ({ writes }) => writes > MAX_HISTORY_WRITES);
  const plainEpisodes = differenceBy(base?.plainEpisodes ?? [], candidates, ({ object }) => object);
  for await (const { writes, fieldTexts } of loadObjects(setup, others, span))
    plainEpisodes.push(...[...scanWrites(writes, 'history', fieldTexts, thresholds)].flat());
  return {
    plainEpisodes,
    busyObjects: [],
    written: [],
    tooBusy: [...(base?.tooBusy ?? []), ...tooBusy.map(({ object }) => object)].toSorted(),
  };
}
