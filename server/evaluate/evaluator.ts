// The one door to a store's answers, for the command line and the server alike. It caches what is dear to make.
import { LRUCache } from 'lru-cache';
import type { ClusterSummary } from '../../shared/api/responses';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { ClusterModel } from '../../shared/domain/model';
import type { Finding, Report } from '../../shared/domain/report';
import { UserError } from '../../shared/lib/errors';
import { ALL_TIME, type Span } from '../../shared/lib/spans';
import { toRfc3339, wallClock } from '../../shared/lib/time';
import { clipModelToWindow } from '../model/clip-to-window';
import { judge, type Thresholds } from '../rules/registry';
import type { CachedResult, Store } from '../store/store';
import { buildReport } from './build-report';
import { analyseCluster, rulesFingerprint, type ClusterAnalysis } from './cluster-analysis';
import { markKnownIssues } from './known-issues';
import { withPrecedingWrites } from './preceding-writes';
import { DEFAULT_SETTINGS, type Settings } from './settings';
import { buildVerdict } from './verdict';

export interface WindowQuery {
  from?: number;
  to?: number;
  /** This long, up to the data's last observation. */
  last?: number;
}

/** One window of one cluster. */
export interface WindowReport {
  analysis: ClusterAnalysis;
  window: Span;
  /** Cut to the window. */
  model: ClusterModel;
  report: Report;
}

/** What is stored of a cluster's whole report, so that a fleet is one query. */
interface Digest extends Pick<Report, 'range' | 'signals'> {
  version: string | null;
  findings: Pick<
    Finding,
    'id' | 'kind' | 'severity' | 'subject' | 'object' | 'operator' | 'reasons' | 'summary' | 'needs' | 'known'
  >[];
}

export type FleetRun = ClusterSummary & Digest & { outdated: boolean };

/**
 * Under a steady stream, an analysis is reused for this many times as long as it took, and within the grace after that
 * while the next is being made. A quick one is always made anew.
 */
const REUSE = { times: 6, aboveMs: 120, mostMs: 15_000, graceMs: 3000 };

interface Cached {
  stamp: string;
  analysis: Promise<ClusterAnalysis>;
  /** The last one that was finished. */
  ready?: ClusterAnalysis;
  reuseUntil: number;
}

const today = (): string => toRfc3339(wallClock()).slice(0, 10);

/** Names the rules, the thresholds and the data that a cluster's cached summary was made from. */
export const summaryStamp = ({ epoch, revision }: ClusterRecord, thresholds: Thresholds): string =>
  `${rulesFingerprint(thresholds)} ${epoch} ${revision}`;

export class Evaluator {
  private readonly analyses = new LRUCache<string, Cached>({ max: 24 });
  private readonly scenes = new WeakMap<ClusterAnalysis, LRUCache<string, Promise<Omit<WindowReport, 'analysis'>>>>();
  private readonly digests = new Map<string, { stamp: string; digest: Digest }>();

  constructor(
    readonly store: Store,
    readonly settings: Settings = DEFAULT_SETTINGS,
  ) {}

  async cluster(name: string): Promise<ClusterRecord> {
    const cluster = await this.store.findCluster(name);
    if (!cluster) throw new UserError(`There is no cluster "${name}".`, 404);
    return cluster;
  }

  /** With `fresh`, an analysis from a moment ago will not do. */
  async analyse(cluster: ClusterRecord, fresh = false): Promise<ClusterAnalysis> {
    const cached = this.analyses.get(cluster.key);
    const ready = cluster.live && !fresh && cached?.ready?.cluster.epoch === cluster.epoch ? cached.ready : undefined;
    const overdue = Date.now() - (cached?.reuseUntil ?? 0);
    if (!ready || overdue > REUSE.graceMs) return this.current(cluster);
    if (overdue >= 0) this.current(cluster).catch(() => undefined);
    return ready;
  }

  private async current(cluster: ClusterRecord): Promise<ClusterAnalysis> {
    const [stamp, cached] = [summaryStamp(cluster, this.settings.thresholds), this.analyses.get(cluster.key)];
    // The request that began a shared analysis may have been given up; then this one makes its own.
    if (cached?.stamp === stamp) return cached.analysis.catch(() => this.current(cluster));
    const make = async (): Promise<ClusterAnalysis> => {
      const earlier = await cached?.analysis.catch(() => cached.ready);
      const began = Date.now();
      const analysis = await analyseCluster(
        this.store,
        cluster,
        this.settings.thresholds,
        earlier,
        (derived) => void this.keep(derived),
      );
      const took = Date.now() - began;
      Object.assign(entry, {
        ready: analysis,
        reuseUntil: took > REUSE.aboveMs ? Date.now() + Math.min(took * REUSE.times, REUSE.mostMs) : 0,
      });
      return analysis;
    };
    // While a slow one is being replaced, others need not wait for it.
    const entry: Cached = {
      stamp,
      analysis: make(),
      ready: cached?.ready,
      reuseUntil: cached?.reuseUntil ? Infinity : 0,
    };
    this.analyses.set(cluster.key, entry);
    return entry.analysis.catch((error: unknown) => {
      if (this.analyses.get(cluster.key) === entry) this.analyses.delete(cluster.key);
      throw error;
    });
  }

  resolveWindow({ model }: ClusterAnalysis, { from, to = ALL_TIME.to, last }: WindowQuery): Span {
    const start = from ?? (last === undefined ? ALL_TIME.from : Math.max(0, Math.min(to, model.range?.to ?? 0) - last));
    if (start > to) throw new UserError('"from" lies after "to".');
    return { from: start, to };
  }

  async evaluate(name: string, query: WindowQuery = {}, fresh = false): Promise<WindowReport> {
    const cluster = await this.cluster(name);
    const analysis = await this.analyse(cluster, fresh);
    const window = this.resolveWindow(analysis, query);
    const cache =
      this.scenes.get(analysis) ?? new LRUCache<string, Promise<Omit<WindowReport, 'analysis'>>>({ max: 16 });
    const key = `${window.from} ${window.to} ${today()}`;
    const made = cache.get(key)?.catch(() => this.judge(analysis, window)) ?? this.judge(analysis, window);
    this.scenes.set(analysis, cache.set(key, made));
    const { report, model } = await made;
    // Names, labels and pins change without new facts.
    return {
      analysis: { ...analysis, cluster },
      window,
      model,
      report: { ...report, cluster: { ...report.cluster, name: cluster.name, labels: cluster.labels } },
    };
  }

  /** Judges a cluster now and stores the digest, so that no page has to wait for it. */
  async refreshSummary(name: string, fresh = true): Promise<Digest> {
    const cluster = await this.cluster(name);
    const stamp = this.stampOf((await this.analyse(cluster, fresh)).cluster);
    const kept = this.digests.get(cluster.key);
    if (kept?.stamp === stamp) return kept.digest;
    const { range, signals, findings, cluster: about } = (await this.evaluate(name, {}, fresh)).report;
    const digest: Digest = {
      range,
      signals,
      version: about.target ?? about.version,
      findings: findings
        .filter(({ severity }) => severity !== 'info')
        .map(({ id, kind, severity, subject, object, operator, reasons, summary, needs }) => ({
          id,
          kind,
          severity,
          subject,
          object,
          operator,
          reasons,
          summary,
          needs,
          known: null,
        })),
    };
    const saved = this.keep({ cluster: cluster.key, name: 'summary', stamp, body: JSON.stringify(digest) });
    if (fresh) await saved;
    this.digests.set(cluster.key, { stamp, digest });
    return digest;
  }

  async summaries(): Promise<FleetRun[]> {
    const clusters = await this.store.listClusters();
    const isCurrent = (cluster: ClusterRecord): boolean =>
      this.digests.get(cluster.key)?.stamp === summaryStamp(cluster, this.settings.thresholds);
    // In a lake, a cluster that is outdated stays so; only other data is a reason to read again.
    const sameData = ({ key, epoch, revision }: ClusterRecord): boolean =>
      this.digests.get(key)?.stamp.endsWith(` ${epoch} ${revision}`) ?? false;
    if (clusters.some((cluster) => !sameData(cluster) && !(cluster.live && this.digests.has(cluster.key)))) {
      for (const { cluster, stamp, body } of await this.store.listCachedSummaries())
        this.digests.set(cluster, { stamp, digest: JSON.parse(body) as Digest });
    }
    const summaries: FleetRun[] = [];
    for (const cluster of clusters) {
      // A lake may hold thousands of runs and cannot keep what is made again, so there they are only flagged.
      const usable = isCurrent(cluster) || (this.store.readOnly && sameData(cluster));
      const digest =
        (usable && this.digests.get(cluster.key)?.digest) || (await this.refreshSummary(cluster.key, false));
      const { findings } = markKnownIssues(digest.findings, this.settings.knownIssues, today());
      const { name, labels, live } = cluster;
      summaries.push({
        ...digest,
        name,
        labels,
        live,
        findings,
        verdict: buildVerdict(findings, digest.signals),
        outdated: this.store.readOnly && !isCurrent(cluster),
      });
    }
    return summaries;
  }

  private async judge(analysis: ClusterAnalysis, window: Span): Promise<Omit<WindowReport, 'analysis'>> {
    const writers = await this.store.countWritesPerWriter(analysis.cluster.key, window, { heartbeats: true });
    const model = clipModelToWindow(analysis.model, window);
    const findings = judge(model, this.settings.thresholds, analysis.naming);
    const judged = markKnownIssues(
      await withPrecedingWrites(this.store, analysis.cluster.key, model, findings),
      this.settings.knownIssues,
      today(),
    );
    return { window, model, report: buildReport(analysis, model, judged, writers) };
  }

  private stampOf({ epoch, revision }: ClusterRecord): string {
    return `${rulesFingerprint(this.settings.thresholds)} ${epoch} ${revision}`;
  }

  /** Only saves time later: a full disk must not fail a page, and no page waits for it behind an import's commit. */
  private keep(derived: CachedResult): Promise<void> {
    return this.store.saveCachedResult(derived).catch(() => undefined);
  }
}
