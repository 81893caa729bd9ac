// Judges the clusters of one store, for the command line and the server alike, and caches what is slow to make.
import { pick } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { ListedKnownIssue } from '../../shared/api/known-issues';
import type { DataChanges } from '../../shared/api/overview-responses';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { Span } from '../../shared/lib/time';
import { listStoredIssues } from '../store/known-issue-rows';
import { requireCluster } from '../store/require-cluster';
import { SUMMARY_NAME, type Store } from '../store/store';
import { AnalysisCache } from './analysis-cache';
import { analyseCluster, type ClusterAnalysis } from './cluster-analysis';
import { applyKnownIssues, describeKnownIssue, markKnownIssues } from './known-issues';
import { summariseReport, type JudgedCluster, type ReportSummary } from './report-summary';
import { dataVersion, saveToCache, summaryStamp } from './result-cache';
import { DEFAULT_SETTINGS, type Settings } from './settings';
import { listContestedObjects } from './snapshot-episodes';
import { buildVerdict } from './verdict';
import { judgeWindow } from './window/judge-window';
import type { Judgement } from './window/judgement';
import { describeChanges, resolveWindow, type WindowQuery } from './window/window-query';

const MAX_WINDOWS_PER_CLUSTER = 16;
const MAX_EARLIER_REVISIONS = 12;

/** The report on one window of one cluster, with what it was made from. */
export interface WindowReport extends Judgement {
  analysis: ClusterAnalysis;
  window: Span;
  changes: DataChanges;
}

/** What imports and collectors need judged. In a server, the evaluator that does it is in another thread. */
export interface BackgroundJudge {
  refreshSummary(name: string): Promise<unknown>;
  listContestedObjects(name: string, since: number): Promise<string[]>;
}

export class Evaluator implements BackgroundJudge {
  private readonly analyses: AnalysisCache;
  private readonly earlierAnalyses = new LRUCache<string, Promise<ClusterAnalysis>>({ max: MAX_EARLIER_REVISIONS });
  private readonly judgements = new WeakMap<ClusterAnalysis, LRUCache<string, Promise<Judgement>>>();
  /** By cluster key. `dataVersion` is that of the cluster when the summary was made or read from the store. */
  private readonly knownSummaries = new Map<string, { stamp: string; dataVersion: string; summary: ReportSummary }>();

  constructor(
    readonly store: Store,
    readonly settings: Settings = DEFAULT_SETTINGS,
  ) {
    this.analyses = new AnalysisCache((cluster, previous) =>
      analyseCluster(store, cluster, settings.thresholds, previous),
    );
  }

  /** Unless `fresh` is set, the analysis of a live cluster may be a few seconds old. */
  async analyse(name: string, query: WindowQuery = {}, fresh = false): Promise<ClusterAnalysis> {
    return this.analyseRevision(await requireCluster(this.store, name), query, fresh);
  }

  /** The store is read each time, and no cached result depends on the list, so a change counts at once. */
  async listKnownIssues(): Promise<ListedKnownIssue[]> {
    return [...this.settings.knownIssues, ...(await listStoredIssues(this.store))].map(describeKnownIssue);
  }

  async evaluate(name: string, query: WindowQuery = {}, fresh = false): Promise<WindowReport> {
    const windowReport = await this.evaluateWithoutKnownIssues(name, query, fresh);
    const report = applyKnownIssues(windowReport.report, await this.listKnownIssues());
    return { ...windowReport, report: query.isGranted ? { ...report, warnings: [] } : report };
  }

  private async evaluateWithoutKnownIssues(name: string, query: WindowQuery, fresh: boolean): Promise<WindowReport> {
    const cluster = await requireCluster(this.store, name);
    const analysis = await this.analyseRevision(cluster, query, fresh);
    const window = resolveWindow(analysis, query);
    const judgement = await this.judgeOnce(analysis, window);
    // A cluster's name, labels and pins can change without new facts, so they are not taken from the caches.
    const currentCluster = { ...judgement.report.cluster, name: cluster.name, labels: cluster.labels };
    const report = { ...judgement.report, cluster: currentCluster };
    const shown = { ...analysis, cluster: { ...cluster, revision: analysis.cluster.revision } };
    return { ...judgement, analysis: shown, window, report, changes: describeChanges(cluster, query.revision) };
  }

  /** Judges all of a cluster's data and caches the summary, so that no page has to wait for it. */
  async refreshSummary(name: string, fresh = true): Promise<ReportSummary> {
    const { cluster } = await this.analyse(name, {}, fresh);
    const stamp = summaryStamp(cluster, this.settings.thresholds);
    const known = this.knownSummaries.get(cluster.key);
    if (known?.stamp === stamp) return known.summary;
    const summary = summariseReport(await this.evaluateWithoutKnownIssues(name, {}, fresh));
    const body = JSON.stringify(summary);
    const saved = saveToCache(this.store, { cluster: cluster.key, name: SUMMARY_NAME, stamp, body });
    // A page does not wait for the save, which may be queued behind a long import.
    if (fresh) await saved;
    this.knownSummaries.set(cluster.key, { stamp, dataVersion: dataVersion(cluster), summary });
    return summary;
  }

  async listContestedObjects(name: string, since: number): Promise<string[]> {
    return listContestedObjects((await this.analyse(name)).model.episodes, since);
  }

  /** Every cluster, with its verdict on all of its data. */
  async listSummaries(): Promise<JudgedCluster[]> {
    const clusters = await this.store.listClusters();
    await this.loadStoredSummaries(clusters);
    const knownIssues = await this.listKnownIssues();
    const runs: JudgedCluster[] = [];
    for (const cluster of clusters) {
      const known = this.knownSummaries.get(cluster.key);
      const isCurrent = known?.stamp === summaryStamp(cluster, this.settings.thresholds);
      // A lake may hold thousands of clusters and cannot cache new results, so an outdated one is only flagged.
      const outdated = !isCurrent && this.store.readOnly && known?.dataVersion === dataVersion(cluster);
      const summary = isCurrent || outdated ? known.summary : await this.refreshSummary(cluster.key, false);
      const findings = markKnownIssues(summary.findings, knownIssues);
      const verdict = buildVerdict({ ...summary, findings });
      runs.push({ ...summary, ...pick(cluster, ['name', 'labels', 'live']), findings, verdict, outdated });
    }
    return runs;
  }

  /** Reads the store's summaries if a cluster is new or has other data. A live cluster's summary is ours to renew. */
  private async loadStoredSummaries(clusters: readonly ClusterRecord[]): Promise<void> {
    const changed = clusters.filter((cluster) => {
      const known = this.knownSummaries.get(cluster.key);
      return !known || (!cluster.live && known.dataVersion !== dataVersion(cluster));
    });
    if (changed.length === 0) return;
    const versions = new Map(changed.map((cluster) => [cluster.key, dataVersion(cluster)]));
    for (const { cluster, stamp, body } of await this.store.listCachedSummaries()) {
      const version = versions.get(cluster);
      if (version)
        this.knownSummaries.set(cluster, { stamp, dataVersion: version, summary: JSON.parse(body) as ReportSummary });
    }
  }

  private analyseRevision(
    cluster: ClusterRecord,
    { revision = Infinity }: WindowQuery,
    fresh: boolean,
  ): Promise<ClusterAnalysis> {
    if (revision === Infinity && !fresh) return this.analyses.getRecent(cluster);
    if (revision >= cluster.revision) return this.analyses.getCurrent(cluster);
    const earlier = { ...cluster, revision };
    const key = `${cluster.key} ${dataVersion(earlier)}`;
    const analyse = () => analyseCluster(this.store.narrowTo({ revision }), earlier, this.settings.thresholds);
    // The request that began a shared analysis may have been cancelled. This one then starts its own.
    const analysis = this.earlierAnalyses.get(key)?.catch(analyse) ?? analyse();
    this.earlierAnalyses.set(key, analysis);
    return analysis;
  }

  private judgeOnce(analysis: ClusterAnalysis, window: Span): Promise<Judgement> {
    const cache = this.judgements.get(analysis) ?? new LRUCache({ max: MAX_WINDOWS_PER_CLUSTER });
    this.judgements.set(analysis, cache);
    const key = `${window.from} ${window.to}`;
    const judge = (): Promise<Judgement> => judgeWindow(analysis, window, this.settings.thresholds);
    // The request that began a shared judgement may have been cancelled. This one then starts its own.
    const judgement = cache.get(key)?.catch(judge) ?? judge();
    cache.set(key, judgement);
    return judgement;
  }
}
