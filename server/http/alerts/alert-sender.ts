// Posts all alerts to every Alertmanager, at once when one has changed and otherwise at intervals. Alertmanager keeps
// its alerts only in memory, and its replicas do not pass them to each other.
import { chunk, isEqual, uniq, uniqBy } from 'es-toolkit';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '../../../shared/lib/errors';
import { wallClock } from '../../../shared/lib/time';
import type { LiveQueue } from '../../ingest/live-queue';
import { markTaken, toPostableAlert } from './alert-delivery';
import { AlertmanagerClient, type AlertmanagerOptions, type PostableAlert } from './alertmanager-client';
import type { Alert } from './incident-alerts';

const RESEND_INTERVAL_MS = 10_000;
const ALERTS_PER_REQUEST = 200;

/** The alerts of one cluster. The sender replaces the list as they are taken. */
export interface AlertSource {
  /** The key of the cluster, or null if it has been deleted. */
  readonly cluster: string | null;
  alerts: Alert[];
}

const identify = ({ labels }: Alert): string => `${labels.incident} ${labels.severity}`;

export class AlertSender {
  private readonly clients: AlertmanagerClient[];
  private wakeUp = new AbortController();

  constructor(
    options: AlertmanagerOptions,
    /** The server's address as its users reach it. */
    private readonly origin: string,
    private readonly liveQueue: LiveQueue,
    private readonly stop: AbortSignal,
  ) {
    this.clients = uniq(options.alertmanager ?? []).map((url) => new AlertmanagerClient(url, options));
    stop.addEventListener('abort', () => this.sendSoon());
  }

  sendSoon(): void {
    this.wakeUp.abort();
  }

  async sendUntilStopped(listSources: () => AlertSource[]): Promise<void> {
    while (!this.stop.aborted) {
      this.wakeUp = new AbortController();
      const sources = listSources();
      if (sources.length > 0) await this.send(sources);
      await sleep(RESEND_INTERVAL_MS, undefined, { signal: this.wakeUp.signal }).catch(() => undefined);
    }
  }

  private async send(sources: readonly AlertSource[]): Promise<void> {
    const now = wallClock();
    const sent = new Map(sources.map((source) => [source, new Map(source.alerts.map((one) => [identify(one), one]))]));
    // A cluster that was deleted and has come back has the same alert twice, and its first source is the current one.
    const alerts = uniqBy(
      sources.flatMap((source) => source.alerts),
      identify,
    ).map((alert) => toPostableAlert(alert, this.origin, now));
    const results = await Promise.all(this.clients.map((client) => this.post(client, alerts, sources)));
    if (!results.includes(true)) return;
    const isTakenByAll = !results.includes(false);
    for (const source of sources) {
      source.alerts = source.alerts.flatMap((alert) => {
        const hasChangedSince = !isEqual(sent.get(source)?.get(identify(alert)), alert);
        return hasChangedSince ? alert : (markTaken(alert, isTakenByAll, now) ?? []);
      });
    }
  }

  /** Returns whether the Alertmanager has taken the alerts, and shows that as the status of a collector. */
  private async post(client: AlertmanagerClient, alerts: PostableAlert[], sources: readonly AlertSource[]) {
    let problem = '';
    try {
      // An empty list is posted too, so that a wrong address or token shows before the first incident.
      for (const some of alerts.length > 0 ? chunk(alerts, ALERTS_PER_REQUEST) : [[]])
        await client.post(some, this.stop);
    } catch (error) {
      if (this.stop.aborted) return false;
      problem = `${errorMessage(error)} The alerts are kept and sent again.`;
    }
    for (const { cluster } of sources)
      if (cluster !== null) this.liveQueue.reportStatus(cluster, `alertmanager ${client.address}`, problem);
    return !problem;
  }
}
