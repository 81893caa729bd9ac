// One live cluster's tracked incidents and alerts, in memory and in the store.
import { isEqual } from 'es-toolkit';
import type { ClusterRecord } from '../../../shared/domain/cluster';
import type { Tracking } from '../../../shared/domain/tracked-incident';
import { wallClock } from '../../../shared/lib/time';
import { dataVersion } from '../../evaluate/result-cache';
import type { EmbeddedStore } from '../../store/embedded-store';
import { loadTrackingRows, toTrackingRows } from '../../store/tracking-rows';
import type { JudgingThread } from '../judging/judging-thread';
import type { AlertSource } from './alert-sender';
import { updateAlerts, type Alert } from './incident-alerts';

type StoredState = Omit<Tracking, 'incidents'> & { alerts: Alert[] };

export class TrackedCluster implements AlertSource {
  readonly cluster: string;
  readonly created: number;
  private judgedVersion = '';
  /** The bodies of the rows that are stored, by name, and the cluster's epoch when they were. */
  private saved = { epoch: 0, bodies: new Map<string, string>() };

  private constructor(
    { key, created }: ClusterRecord,
    public tracking: Tracking,
    public alerts: Alert[],
    private readonly sendsAlerts: boolean,
  ) {
    [this.cluster, this.created] = [key, created];
  }

  static async load(store: EmbeddedStore, record: ClusterRecord, sendsAlerts: boolean): Promise<TrackedCluster> {
    const { state, incidents } = await loadTrackingRows<StoredState>(store, record.key);
    const { alerts, ...tracking } = state ?? { since: wallClock(), findingEnds: {}, alerts: [] };
    return new TrackedCluster(record, { ...tracking, incidents }, sendsAlerts ? alerts : [], sendsAlerts);
  }

  /** Without new data only an open incident can change, as when a known issue is added or expires. */
  needsJudging(record: ClusterRecord): boolean {
    const hasOpenIncident = this.tracking.incidents.some(({ closedAt }) => closedAt === null);
    return hasOpenIncident || dataVersion(record) !== this.judgedVersion;
  }

  /** Returns whether an alert has changed. */
  async judge(judging: JudgingThread, record: ClusterRecord): Promise<boolean> {
    const before = this.tracking.incidents;
    this.tracking = await judging.call('judgeLiveCluster', record.key, this.tracking);
    this.judgedVersion = dataVersion(record);
    if (!this.sendsAlerts) return false;
    const earlierAlerts = this.alerts;
    this.alerts = updateAlerts(earlierAlerts, record.name, { before, after: this.tracking.incidents }, wallClock());
    return !isEqual(earlierAlerts, this.alerts);
  }

  /** After a restore, which changes the epoch, every row is written again: it does not undo what Alertmanager was told. */
  async save(store: EmbeddedStore, { epoch }: ClusterRecord): Promise<void> {
    const { incidents, ...tracking } = this.tracking;
    const rows = toTrackingRows(this.cluster, { ...tracking, alerts: this.alerts } satisfies StoredState, incidents);
    const changed = rows.filter(({ name, body }) => epoch !== this.saved.epoch || body !== this.saved.bodies.get(name));
    if (changed.length > 0) await store.saveCachedResults(changed);
    this.saved = { epoch, bodies: new Map(rows.map(({ name, body }) => [name, body])) };
  }
}
