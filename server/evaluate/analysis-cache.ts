// Keeps the analyses of recently viewed clusters in memory, and spares a live cluster a new one for every batch.
import { isEqual } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { ClusterAnalysis } from './cluster-analysis';
import { dataVersion } from './result-cache';

const MAX_CLUSTERS = 24;
/** An analysis that took longer than this is reused although new live data has arrived. A quicker one never is. */
const SLOW_ANALYSIS_MS = 120;
/** It is reused for this multiple of the time that it took, up to the limit, so analysing takes a small part of the CPU. */
const REUSE_FACTOR = 6;
const MAX_REUSE_MS = 30_000;
/** For this long after that, a request still gets the old analysis, and starts the new one in the background. */
const GRACE_MS = 3000;

interface Entry {
  cluster: ClusterRecord;
  requestedMs: number;
  analysis: Promise<ClusterAnalysis>;
  /** The newest analysis that has finished: this entry's, or else that of the entry before it. */
  finished?: ClusterAnalysis;
  reuseUntilMs: number;
}

/** After an import or a correction, the person who made it must see it at once. */
const hasOnlyGrown = (before: ClusterRecord, now: ClusterRecord): boolean =>
  before.epoch === now.epoch && isEqual(before.captures, now.captures);

export class AnalysisCache {
  private readonly entries = new LRUCache<string, Entry>({ max: MAX_CLUSTERS });

  constructor(
    private readonly analyse: (cluster: ClusterRecord, previous?: ClusterAnalysis) => Promise<ClusterAnalysis>,
  ) {}

  /** For a live cluster, this may lack the last few seconds of data. */
  getRecent(cluster: ClusterRecord): Promise<ClusterAnalysis> {
    const entry = this.entries.get(cluster.key);
    const { finished, reuseUntilMs = 0 } = entry ?? {};
    // After a start there is no analysis to reuse, and each request would queue one of its own behind the first.
    const isFirstSlow = entry && !finished && Date.now() - entry.requestedMs > SLOW_ANALYSIS_MS;
    if (cluster.live && isFirstSlow && hasOnlyGrown(entry.cluster, cluster))
      return entry.analysis.catch(() => this.getCurrent(cluster));
    const overdueMs = Date.now() - reuseUntilMs;
    if (!cluster.live || !finished || !hasOnlyGrown(finished.cluster, cluster) || overdueMs > GRACE_MS)
      return this.getCurrent(cluster);
    if (overdueMs >= 0) this.getCurrent(cluster).catch(() => undefined);
    return Promise.resolve(finished);
  }

  /** An analysis of all the data that the cluster has at its given revision. */
  getCurrent(cluster: ClusterRecord): Promise<ClusterAnalysis> {
    const previous = this.entries.get(cluster.key);
    // The request that began a shared analysis may have been cancelled. This one then starts its own.
    if (previous && dataVersion(previous.cluster) === dataVersion(cluster))
      return previous.analysis.catch(() => this.getCurrent(cluster));
    const run = async (): Promise<ClusterAnalysis> => {
      const previousAnalysis = await previous?.analysis.catch(() => previous.finished);
      const startMs = Date.now();
      entry.finished = await this.analyse(cluster, previousAnalysis);
      const tookMs = Date.now() - startMs;
      entry.reuseUntilMs = tookMs > SLOW_ANALYSIS_MS ? Date.now() + Math.min(tookMs * REUSE_FACTOR, MAX_REUSE_MS) : 0;
      return entry.finished;
    };
    // While a slow analysis is being replaced, other requests get the old one and do not wait.
    const reuseUntilMs = previous?.reuseUntilMs ? Infinity : 0;
    const entry: Entry = {
      cluster,
      requestedMs: Date.now(),
      analysis: run(),
      finished: previous?.finished,
      reuseUntilMs,
    };
    this.entries.set(cluster.key, entry);
    return entry.analysis.catch((error: unknown) => {
      if (this.entries.get(cluster.key) === entry) this.entries.delete(cluster.key);
      throw error;
    });
  }
}
