// Judges the live clusters one after another, round after round, whether or not anyone looks at them.
import { clamp } from 'es-toolkit';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { TrackedIncident } from '../../../shared/domain/tracked-incident';
import { errorMessage } from '../../../shared/lib/errors';
import { wallClock } from '../../../shared/lib/time';
import type { LiveQueue } from '../../ingest/live-queue';
import type { EmbeddedStore } from '../../store/embedded-store';
import { deleteTrackingRows, listLiveClusters } from '../../store/tracking-rows';
import type { JudgingThread } from '../judging/judging-thread';
import type { AlertSender, AlertSource } from './alert-sender';
import { withdrawAlert } from './incident-alerts';
import { TrackedCluster } from './tracked-cluster';

const PAUSE_MS = { min: 5000, max: 60_000 };
/** The pause is this multiple of the time that a round takes, so that judging takes a tenth of the time at most. */
const PAUSE_FACTOR = 9;
/** A judgement that runs out of memory also fails everyone's requests, so it is repeated ever less often. */
const RETRY_MS = { min: 30_000, max: 600_000 };
/** A failure is shown as that of a collector with this name. */
const STATUS_NAME = 'scheduled judging';

export class JudgingSchedule {
  private readonly clusters = new Map<string, TrackedCluster>();
  /** The alerts of clusters that are gone, until their resolutions have been sent. */
  private deleted: AlertSource[] = [];
  /** By cluster key, for those whose last judgement failed. */
  private readonly retries = new Map<string, { waitMs: number; dueMs: number }>();
  private sender: AlertSender | undefined;

  constructor(
    private readonly writable: { store: EmbeddedStore; liveQueue: LiveQueue },
    private readonly judging: JudgingThread,
    private readonly log: Logger,
    private readonly stop: AbortSignal,
  ) {}

  listIncidents({ key }: ClusterRecord): TrackedIncident[] {
    return this.clusters.get(key)?.tracking.incidents ?? [];
  }

  /** Resolves once `stop` has ended it. The store may be closed then. */
  async runUntilStopped(sender?: AlertSender): Promise<void> {
    this.sender = sender;
    const sending = sender?.sendUntilStopped(() => [...this.clusters.values(), ...this.deleted]);
    let previousMs = 0;
    let isFailing = false;
    while (!this.stop.aborted) {
      const startMs = performance.now();
      try {
        await this.runRound();
        isFailing = false;
      } catch (err) {
        if (!isFailing) this.log.error({ err }, 'the live clusters cannot be judged');
        isFailing = true;
      }
      const tookMs = performance.now() - startMs;
      this.log.debug({ ms: Math.round(tookMs), clusters: this.clusters.size }, 'judged the live clusters');
      // A single slow round, such as the first or one that waited for an import, delays no alert.
      const pauseMs = clamp(PAUSE_FACTOR * Math.min(tookMs, previousMs), PAUSE_MS.min, PAUSE_MS.max);
      previousMs = tookMs;
      await sleep(pauseMs, undefined, { signal: this.stop }).catch(() => undefined);
    }
    await sending;
  }

  private async runRound(): Promise<void> {
    const { store } = this.writable;
    const records = await listLiveClusters(store);
    await this.forgetDeleted(records);
    for (const record of records.filter(({ key }) => !this.clusters.has(key))) {
      this.clusters.set(record.key, await TrackedCluster.load(store, record, this.sender !== undefined));
      this.sender?.sendSoon();
    }
    for (const record of records) {
      const tracked = this.clusters.get(record.key);
      const mayRetry = performance.now() >= (this.retries.get(record.key)?.dueMs ?? 0);
      if (tracked && mayRetry && !this.stop.aborted) this.report(record, await this.judgeAndSave(tracked, record));
    }
  }

  /** Returns the problem, which is empty if there was none. */
  private async judgeAndSave(tracked: TrackedCluster, record: ClusterRecord): Promise<string> {
    let hasChangedAlerts = false;
    try {
      if (tracked.needsJudging(record)) hasChangedAlerts = await tracked.judge(this.judging, record);
      this.retries.delete(record.key);
    } catch (error) {
      const waitMs = clamp(2 * (this.retries.get(record.key)?.waitMs ?? 0), RETRY_MS.min, RETRY_MS.max);
      this.retries.set(record.key, { waitMs, dueMs: performance.now() + waitMs });
      return `The cluster cannot be judged, so its incidents and alerts stay as they were: ${errorMessage(error)}`;
    }
    try {
      await tracked.save(this.writable.store, record);
      return '';
    } catch (error) {
      return `Its incidents cannot be stored, so the links of new alerts do not work yet: ${errorMessage(error)}`;
    } finally {
      if (hasChangedAlerts) this.sender?.sendSoon();
    }
  }

  /** The schedule is listed among a cluster's collectors only once it has had a problem there. */
  private report(record: ClusterRecord, problem: string): void {
    if (this.stop.aborted) return;
    const { liveQueue } = this.writable;
    const isListed = liveQueue.collectorStatuses(record).some(({ name }) => name === STATUS_NAME);
    if (problem || isListed) liveQueue.reportStatus(record.key, STATUS_NAME, problem);
  }

  private async forgetDeleted(records: readonly ClusterRecord[]): Promise<void> {
    this.deleted = this.deleted.filter(({ alerts }) => alerts.length > 0);
    for (const [key, { created, alerts }] of this.clusters) {
      const record = records.find((live) => live.key === key);
      if (record?.created === created) continue;
      this.clusters.delete(key);
      this.retries.delete(key);
      const reason = "The cluster's live data has been deleted from Flapscope.";
      this.deleted.push({ cluster: null, alerts: alerts.map((alert) => withdrawAlert(alert, reason, wallClock())) });
      this.sender?.sendSoon();
      // A cluster that has only lost its live captures keeps these rows, whose alerts would fire again with new data.
      if (!record) await deleteTrackingRows(this.writable.store, key);
    }
  }
}
