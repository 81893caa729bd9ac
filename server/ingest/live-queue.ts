// Queues live data for the store, and tracks the status of the collectors that send it. Batches that arrive during one
// commit all go into the next, so that one disk flush makes many of them durable.
import { compact, uniq } from 'es-toolkit';
import type { CollectorStatus } from '../../shared/api/overview-responses';
import { isLive } from '../../shared/domain/capture';
import { checkClusterName, type ClusterRecord } from '../../shared/domain/cluster';
import type { InputSummary } from '../../shared/domain/report';
import { listInputProblems } from '../../shared/format/report-text';
import { UserError } from '../../shared/lib/errors';
import { compareText, groupBy } from '../../shared/lib/lists';
import { DAY, MINUTE, wallClock } from '../../shared/lib/time';
import type { FileSource } from '../read/read-file';
import { hasUnstoredRecords } from '../store/captures/add-captures';
import type { EmbeddedStore } from '../store/embedded-store';
import { listExistingObjects } from '../store/watched-objects';
import type { InputFile } from './input-files';
import { readInWorkers } from './read-in-workers';
import { withScratchFolder } from './scratch-folder';

/** While more than this waits to be stored, webhook senders are told to retry later. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;
/** A live source's summary lists only its latest problems. */
const MAX_PROBLEMS = 20;
/** A longer pause in a live audit log is a gap. An API server is never idle, and its webhook sends every 30 s. */
const LIVE_READ_OPTIONS = { live: true, maxSilence: MINUTE };
/** A wrong time zone puts a clock less than this far ahead, and such events are kept. */
const MAX_TIME_AHEAD = DAY;

/** `path` names the source, such as "webhook" or the path of a followed file. A `file` must stay until it is stored. */
export type LiveBatch = InputFile | (FileSource & { data: Uint8Array });
/** What was read from a batch. It is undefined if the batch had no data. */
type BatchSummary = InputSummary | undefined;

interface QueueEntry {
  cluster: string;
  batch: InputFile;
  resolve: (summary: BatchSummary) => void;
  reject: (error: unknown) => void;
}

function addToTotal(total: InputSummary | undefined, latest: InputSummary): InputSummary {
  if (!total) return latest;
  return {
    ...latest,
    format: latest.format === 'unknown' ? total.format : latest.format,
    problems: [...total.problems, ...latest.problems].slice(-MAX_PROBLEMS),
    records: total.records + latest.records,
    skipped: total.skipped + latest.skipped,
    ignored: total.ignored + latest.ignored,
    setAside: (total.setAside ?? 0) + (latest.setAside ?? 0) || undefined,
    nodeAuditRecords: (total.nodeAuditRecords ?? 0) + (latest.nodeAuditRecords ?? 0) || undefined,
  };
}

export class LiveQueue {
  backlogBytes = 0;
  /** When stored data was last removed or replaced. A watch then lists all its objects again. */
  dataRemovedAt = 0;
  /** Keyed by cluster name, and then by collector name. */
  private readonly statuses = new Map<string, Map<string, CollectorStatus>>();
  private readonly entries: QueueEntry[] = [];
  private draining: Promise<void> | null = null;

  constructor(
    private readonly store: EmbeddedStore,
    /** Called when a collector starts or stops working. `problem` is empty if all of it works. */
    private readonly onStatusChange?: (cluster: string, collector: string, problem: string) => void,
  ) {}

  /** Resolves once the batch is durable. It ignores the backlog limit, since a collector paces itself by waiting. */
  enqueue(cluster: string, batch: LiveBatch): Promise<BatchSummary> {
    const size = 'size' in batch ? batch.size : batch.data.length;
    const release = this.addToBacklog(size);
    return new Promise<BatchSummary>((resolve, reject) => {
      this.entries.push({ cluster, batch: { ...batch, size }, resolve, reject });
      this.draining ??= this.drain();
    }).finally(release);
  }

  /** Reserves room for a request's body, or tells its sender to retry. Returns a function that releases the room. */
  reserve(bytes: number): () => void {
    if (this.backlogBytes > MAX_BACKLOG_BYTES)
      throw new UserError('Flapscope is behind with storing. Send this again in a moment.', 429);
    return this.addToBacklog(bytes);
  }

  /** Call this with a cluster's names after deleting it, or with none after restoring a backup. */
  markDataRemoved(clusterNames: readonly string[] = []): void {
    this.dataRemovedAt = wallClock();
    for (const name of clusterNames) this.statuses.delete(name);
  }

  collectorStatuses({ names }: ClusterRecord): CollectorStatus[] {
    // A sender that has switched to a renamed cluster's new name is listed only once.
    const byCollector = new Map(names.flatMap((name) => [...(this.statuses.get(name) ?? [])]));
    return [...byCollector.values()].toSorted((a, b) => compareText(a.name, b.name));
  }

  /** Creates the cluster before any data arrives, so that its page can say why none does. */
  async createCluster(name: string): Promise<void> {
    await this.store.commitLive(checkClusterName(name), { spools: [], sources: [], inputs: [], foundLabels: {} });
  }

  /** Records a collector's problem or, without one, that it works. */
  reportStatus(cluster: string, collector: string, problem = ''): void {
    this.setStatus(cluster, { name: collector, ok: !problem, message: problem }, !problem);
  }

  setStatus(cluster: string, status: Omit<CollectorStatus, 'heardAt'>, isReceiving: boolean): void {
    const byCollector = this.statuses.get(cluster) ?? new Map<string, CollectorStatus>();
    const previous = byCollector.get(status.name);
    if (previous?.message !== status.message) this.onStatusChange?.(cluster, status.name, status.message);
    byCollector.set(status.name, { ...status, heardAt: isReceiving ? wallClock() : (previous?.heardAt ?? null) });
    this.statuses.set(cluster, byCollector);
  }

  listExistingObjects(cluster: string, source: string, resource: string): Promise<string[]> {
    return listExistingObjects(this.store, cluster, source, resource);
  }

  async waitUntilEmpty(): Promise<void> {
    await this.draining;
  }

  private addToBacklog(bytes: number): () => void {
    this.backlogBytes += bytes;
    return () => (this.backlogBytes -= bytes);
  }

  private async drain(): Promise<void> {
    // Batches that are queued together share the first commit too.
    await Promise.resolve();
    do {
      const byCluster = groupBy(this.entries.splice(0), (entry) => entry.cluster);
      for (const [cluster, entries] of byCluster) await this.storeEntries(cluster, entries);
    } while (this.entries.length > 0);
    this.draining = null;
  }

  private async storeEntries(cluster: string, entries: QueueEntry[]): Promise<void> {
    try {
      const summaries = await withScratchFolder((scratch) => this.readAndCommit(cluster, entries, scratch));
      for (const [index, { resolve }] of entries.entries()) resolve(summaries[index]);
    } catch (error) {
      // One batch that exceeds a limit must not fail the others, so each is tried again alone.
      const retryAlone = error instanceof UserError && entries.length > 1;
      for (const entry of entries) {
        if (retryAlone) await this.storeEntries(cluster, [entry]);
        else entry.reject(error);
      }
    }
  }

  private async readAndCommit(cluster: string, entries: QueueEntry[], scratch: string): Promise<BatchSummary[]> {
    const notAfter = wallClock() + MAX_TIME_AHEAD;
    const files = entries.map(({ batch }) => ({ ...LIVE_READ_OPTIONS, notAfter, ...batch }));
    const { spools, fileResults } = await readInWorkers(files, scratch);
    const summaries = fileResults.map((result, index) => (files[index]?.size ? result.inputs[0] : undefined));
    const hasRows = spools.some((spool) => Object.keys(spool.files).length > 0);
    if (!hasRows && !compact(summaries).some(hasUnstoredRecords)) return summaries;

    const inputs = await this.computeSourceTotals(cluster, compact(summaries));
    const labelsByFile = fileResults.flatMap((result) => result.labels);
    const foundLabels = Object.fromEntries(labelsByFile.flatMap(({ labels }) => Object.entries(labels)));
    await this.store.commitLive(cluster, { spools, inputs, foundLabels, sources: uniq(files.map(({ path }) => path)) });
    return summaries;
  }

  /** The store has one running total for each live source. Returns those that the new summaries change. */
  private async computeSourceTotals(clusterName: string, summaries: InputSummary[]): Promise<InputSummary[]> {
    const cluster = await this.store.findCluster(clusterName);
    const liveIds = cluster?.captures?.filter(isLive).map(({ id }) => id);
    const stored = cluster ? await this.store.listInputs(cluster.key) : [];
    const storedTotals = stored.filter(({ capture = 0 }) => liveIds?.includes(capture) ?? true);
    const storedByPath = new Map(storedTotals.map((total) => [total.path, total]));
    const summariesByPath = groupBy(summaries, ({ path }) => path);
    return compact([...summariesByPath].map(([path, group]) => group.reduce(addToTotal, storedByPath.get(path))));
  }
}

/** Whether the batch's only problem is that it had events from the future. */
export const hasOnlySetAside = (summary: BatchSummary): boolean =>
  summary?.format === 'audit' &&
  summary.skipped + summary.ignored === 0 &&
  summary.problems.length <= (summary.setAside ?? 0);

/** Says what was wrong with a batch that should hold only audit events. It is empty if nothing was. */
export function findAuditBatchProblem(summary: BatchSummary): string {
  if (summary?.format === 'audit' && summary.skipped + summary.problems.length + summary.ignored === 0) return '';
  return listInputProblems(compact([summary]))[0] ?? 'the data is not, or not only, audit.k8s.io/v1 events';
}
