// Runs everything that feeds a server's store in the background: the watches, the followed audit logs and retention.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { checkClusterName } from '../../../shared/domain/cluster';
import { listInputProblems } from '../../../shared/format/report-text';
import { DAY, HOUR, MILLISECOND, SECOND, wallClock } from '../../../shared/lib/time';
import type { BackgroundJudge } from '../../evaluate/evaluator';
import type { EmbeddedStore } from '../../store/embedded-store';
import { applyRetention } from '../../store/retention';
import { importDemo } from '../import-demo';
import { importFiles, type ProgressListener } from '../import-files';
import { deriveClusterName, findInputFiles } from '../input-files';
import type { LiveQueue } from '../live-queue';
import { followAuditLog } from './follow-audit-log';
import { withFilesAndHistory, type HistoryOptions } from './prometheus-history';
import { watchClusters } from './watch-cluster';

/** The options of `flapscope serve` that say where its data comes from. */
export interface CollectorOptions extends HistoryOptions {
  cluster?: string;
  at?: number;
  capturedAt?: number;
  demo?: boolean;
  kubeconfig?: string;
  context?: string[];
  watchContested?: boolean;
  follow?: string[];
  /** How long live data is kept. */
  retention: number;
}

/** Runs an import, and shows its progress to the user. */
type ProgressDisplay = <T>(work: (onProgress: ProgressListener) => Promise<T>) => Promise<T>;

const MAX_LOGGED_PROBLEMS = 20;

export class CollectorSupervisor {
  private readonly stopping = new AbortController();
  private readonly signal: AbortSignal;
  private readonly running: Promise<unknown>[] = [];

  constructor(
    private readonly store: EmbeddedStore,
    private readonly liveQueue: LiveQueue,
    private readonly judge: BackgroundJudge,
    private readonly log: Logger,
    interrupt: AbortSignal,
  ) {
    this.signal = AbortSignal.any([interrupt, this.stopping.signal]);
    // Every watch listens to this signal, and Node warns about more than ten listeners.
    setMaxListeners(0, this.signal);
  }

  /** Starts the collectors and imports the initial data. Returns the cluster to show first, if a source was given. */
  async start(paths: string[], options: CollectorOptions, withProgress: ProgressDisplay): Promise<string | undefined> {
    const { store, judge, liveQueue, signal } = this;
    const { follow = [], prometheus, at, capturedAt } = options;
    const [watchedCluster] = await this.startWatches(options);
    const firstPath = paths[0] ?? follow[0];
    const fallbackName = firstPath === undefined ? 'prometheus' : deriveClusterName(firstPath);
    const cluster = checkClusterName(options.cluster ?? watchedCluster ?? fallbackName);
    if (paths.length > 0 || prometheus) {
      const files = await findInputFiles(paths);
      const { inputs, notice, clusters } = await withFilesAndHistory(files, { ...options, signal }, (inputFiles) =>
        withProgress((onProgress) => importFiles(store, cluster, inputFiles, { at, capturedAt, signal, onProgress })),
      );
      for (const problem of listInputProblems(inputs).slice(0, MAX_LOGGED_PROBLEMS)) this.log.warn(problem);
      if (notice) this.log.warn(notice);
      for (const { name } of clusters) await judge.refreshSummary(name);
    }
    if (follow.length > 0) await liveQueue.createCluster(cluster);
    const hasSource = Boolean(options.kubeconfig || prometheus) || firstPath !== undefined;
    if (options.demo && !hasSource && (await store.listClusters()).length === 0) await importDemo(store, judge);
    this.running.push(this.enforceRetention(options.retention));
    for (const path of follow) this.running.push(followAuditLog(path, cluster, liveQueue, signal));
    return hasSource ? cluster : undefined;
  }

  /** Stops the collectors, and then waits until all that they queued is stored. The store may be closed afterwards. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled(this.running);
    await this.liveQueue.waitUntilEmpty();
  }

  /** Returns the names of the watched clusters. */
  private async startWatches(options: CollectorOptions): Promise<string[]> {
    const { kubeconfig, context = [], retention, watchContested } = options;
    if (!kubeconfig) return [];
    // An unchanged object must be listed again before retention deletes its only record.
    const relistSeconds = Math.min(DAY, retention / 2) / SECOND;
    const contested = watchContested ? { judge: this.judge } : undefined;
    const watches = await watchClusters(kubeconfig, context, this.liveQueue, this.signal, { relistSeconds }, contested);
    this.running.push(watches.stopped);
    return watches.clusters;
  }

  /** Deletes expired live data every hour, or four times in a retention period if that is more often. */
  private async enforceRetention(retention: number): Promise<void> {
    const { store, signal } = this;
    while (!signal.aborted) {
      try {
        for (const { key, live } of await store.listClusters())
          if (live) await applyRetention(store, key, wallClock() - retention);
      } catch (error) {
        this.log.error({ err: error }, 'retention failed');
      }
      await sleep(Math.min(HOUR, retention / 4) / MILLISECOND, undefined, { signal }).catch(() => undefined);
    }
  }
}
