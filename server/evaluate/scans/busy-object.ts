// Scans an object that has too many writes in a slice to load at once. Only one part is in memory at a time, and new
// writes make only their own parts stale.
import { compact, isEqual, uniq } from 'es-toolkit';
import { hash } from '../../../shared/lib/hash';
import { groupBy } from '../../../shared/lib/lists';
import { clipSpans, enclosingSpan, mergeSpans, spansOverlap, type Span } from '../../../shared/lib/time';
import type { Write } from '../../../shared/domain/facts';
import { listDistinctLeaves } from '../../../shared/domain/writes/body-shapes';
import {
  describeRoles,
  followsOn,
  scanPart,
  scanRareWrites,
  type EpisodeStates,
  type PartEpisode,
  type PartInput,
  type PartScan,
} from '../../rules/parts/scan-parts';
import type { Thresholds } from '../../rules/registry';
import { MAX_DUPLICATE_GAP } from '../../store/duplicate-writes';
import type { Store } from '../../store/store';
import { planParts, type IntervalCount, type PartSizes, type PlannedPart } from './part-plan';

type Part = PlannedPart & PartScan;

interface RareScan {
  /** Differs whenever its input does. */
  checksum: number;
  episodes: PartEpisode[];
}

export interface BusyObjectScan {
  object: string;
  counts: IntervalCount[];
  parts: Part[];
  /** There are several only if there were too many rare writes for one. */
  rareScans: RareScan[];
}

export interface ScanSetup {
  store: Store;
  cluster: string;
  thresholds: Thresholds;
  sizes: PartSizes;
}

const listKeptTimes = ({ leftovers }: Part): number[] => [...leftovers.afterKept, ...leftovers.afterGaps];

export const listPartEpisodes = ({ parts, rareScans }: BusyObjectScan): PartEpisode[] =>
  [...parts, ...rareScans].flatMap(({ episodes }) => episodes);

export class BusyObjectScanner {
  constructor(
    private readonly setup: ScanSetup,
    private readonly object: string,
    private readonly span: Span,
  ) {}

  async scan(): Promise<BusyObjectScan> {
    return this.scanCounted(await this.countWrites(this.span), []);
  }

  /** Brings a scan up to date with the writes of the batches after `revision`. */
  async update(outdated: BusyObjectScan, revision: number): Promise<BusyObjectScan> {
    const { interval } = this.setup.sizes;
    // A new record may have replaced one of the same request, which was logged a little later.
    const reach = Math.ceil(MAX_DUPLICATE_GAP / interval) * interval;
    const newCounts = await this.countWrites(this.span, revision);
    const changed = clipSpans(
      mergeSpans(newCounts.map(({ from }) => ({ from, to: from + interval + reach - 1 }))),
      this.span,
    );
    const recounted = enclosingSpan(changed.flatMap(({ from, to }) => [from, to]));
    if (!recounted) return outdated;
    const counts = [
      ...outdated.counts.filter(({ from }) => from < recounted.from),
      ...(await this.countWrites(recounted)),
      ...outdated.counts.filter(({ from }) => from > recounted.to),
    ];
    const unchanged = outdated.parts.filter(({ read }) => !changed.some((span) => spansOverlap(span, read)));
    return this.scanCounted(counts, unchanged, outdated.rareScans);
  }

  private countWrites(span: Span, afterBatch = 0): Promise<IntervalCount[]> {
    const { store, cluster, sizes } = this.setup;
    return store.countObjectWritesPerInterval(cluster, this.object, span, sizes.interval, afterBatch);
  }

  private async scanCounted(
    counts: IntervalCount[],
    unchanged: Part[],
    earlierRareScans: RareScan[] = [],
  ): Promise<BusyObjectScan> {
    const { store, cluster, sizes } = this.setup;
    const unchangedByStart = new Map(unchanged.map((part) => [part.span.from, part]));
    const states: EpisodeStates = {};
    const parts: Part[] = [];
    for (const { span, read } of planParts(counts, this.span, sizes)) {
      let part = unchangedByStart.get(span.from);
      if (!part || !isEqual([part.span, part.read], [span, read]) || !followsOn(part, states)) {
        const writes = await store.listObjectWrites(cluster, [this.object], read);
        part = { span, read, ...scanPart(await this.completeInput(writes, span, states), sizes.minCommonWrites) };
      }
      Object.assign(states, part.after);
      parts.push(part);
    }
    const roles = describeRoles(Object.values(states));
    return { object: this.object, counts, parts, rareScans: await this.scanRare(parts, roles, earlierRareScans) };
  }

  /** Successive parts are scanned together as far as their rare writes fit, with one more part on each side. */
  private async scanRare(
    parts: readonly Part[],
    roles: EpisodeStates,
    earlier: readonly RareScan[],
  ): Promise<RareScan[]> {
    const { store, cluster, sizes } = this.setup;
    const withRare = parts.filter(({ leftovers }) => leftovers.rare.length > 0);
    let keptSoFar = 0;
    const groups = [
      ...groupBy(withRare, (part) =>
        Math.floor((keptSoFar += listKeptTimes(part).length) / sizes.maxRareWrites),
      ).values(),
    ];
    const scans: RareScan[] = [];
    for (const [index, group] of groups.entries()) {
      const [previous, next] = [groups[index - 1]?.at(-1), groups[index + 1]?.[0]];
      const span = {
        from: previous ? (group[0]?.span.from ?? 0) : this.span.from,
        to: next ? next.span.from - 1 : this.span.to,
      };
      const scanned = compact([previous, ...group, next]);
      const leftovers = scanned.map((part) => part.leftovers);
      const checksum = hash(JSON.stringify([span, roles, leftovers]));
      let scan = earlier.find((other) => other.checksum === checksum);
      if (!scan) {
        const writes = await store.listObjectWritesAt(cluster, this.object, uniq(scanned.flatMap(listKeptTimes)));
        scan = { checksum, episodes: scanRareWrites(await this.completeInput(writes, span, roles), leftovers) };
      }
      roles = { ...describeRoles(scan.episodes), ...roles };
      scans.push(scan);
    }
    return scans;
  }

  private async completeInput(writes: Write[], span: Span, states: EpisodeStates): Promise<PartInput> {
    const { store, cluster, thresholds } = this.setup;
    const fieldTexts = await store.listFieldTexts(cluster, [this.object], listDistinctLeaves(writes));
    return { object: this.object, writes, span, fieldTexts, states, thresholds };
  }
}
