// Lists and watches one resource of one cluster, and stores what changes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DeletionFact } from '../../../shared/domain/facts';
import type { JsonObject } from '../../../shared/lib/json-values';
import { SECOND, wallClock } from '../../../shared/lib/time';
import type { LiveQueue } from '../live-queue';
import { ChangeFilter, type WatchEvent } from './change-filter';
import type { KubeClient } from './kube-client';
import type { OperatorNamespaces } from './operator-namespaces';
import {
  ResourceClient,
  ResourceVersionExpired,
  ServerBusy,
  UnknownEventType,
  checkCycleEnd,
  getResourceVersion,
  readWatchEvents,
  type ListPosition,
} from './resource-client';
import type { WatchCoverage } from './watch-coverage';
import type { WatchStatus } from './watch-status';
import type { WatchedResource } from './watched-resources';

export interface WatchTiming {
  /** The server is asked to end each watch after this long. If it does so on time, no event was missed. */
  cycleSeconds: number;
  /** A watch that is this much overdue has stalled. */
  graceSeconds: number;
  /** All objects are listed again this often, so that retention never deletes an unchanged object's only record. */
  relistSeconds: number;
  /** A resource that is not watched is listed this often. */
  pollSeconds: number;
}

/** What the watches of one cluster share. */
export interface ClusterWatch {
  cluster: string;
  client: KubeClient;
  liveQueue: LiveQueue;
  coverage: WatchCoverage;
  status: WatchStatus;
  namespaces: OperatorNamespaces;
  timing: WatchTiming;
  stop: AbortSignal;
}

const RETRY_MS = { min: 250, max: 10_000 };
/** A resource that the cluster lacks or refuses from the start will probably stay so, and is asked for rarely. */
const LEFT_OUT_RETRY_MS = { min: 10_000, max: 300_000 };

export class ResourceWatcher {
  /** Every change up to this resourceVersion is stored, and the next watch resumes from it. */
  private storedVersion = '';
  /** The watch has not failed since it last listed the objects. */
  private isRunning = false;
  private lastList: ListPosition = { version: '', at: 0 };
  private listedNamespaces: ReadonlySet<string> = new Set();
  private readonly client: ResourceClient;
  private readonly filter: ChangeFilter;

  constructor(
    private readonly resource: WatchedResource,
    private readonly shared: ClusterWatch,
  ) {
    this.client = new ResourceClient(shared.client, resource, shared.stop);
    this.filter = new ChangeFilter(resource, shared.namespaces);
  }

  async watchUntilStopped(): Promise<void> {
    const { resource } = this;
    const { liveQueue, coverage, status, timing, stop } = this.shared;
    let retryMs = 0;
    while (!stop.aborted) {
      try {
        const relistBefore = Math.max(wallClock() - timing.relistSeconds * SECOND, liveQueue.dataRemovedAt);
        if (!this.isRunning || this.lastList.at < relistBefore) await this.listObjects();
        if (resource.isLimitedToOperatorNamespaces) await this.listNewNamespaces();
        await this.watchOneCycle();
        retryMs = 0;
      } catch (error) {
        await coverage.end(resource);
        if (stop.aborted) return;
        const hasExpired = error instanceof ResourceVersionExpired;
        // The server has lost the changes from before the last list, but it still has all those since.
        if (hasExpired && this.isRunning && Number(this.storedVersion) < Number(this.lastList.version)) {
          this.storedVersion = this.lastList.version;
          coverage.begin(resource, this.lastList.at);
          continue;
        }
        this.isRunning = false;
        // A replay would only meet the unknown event again.
        if (hasExpired || error instanceof UnknownEventType) this.storedVersion = '';
        if (!hasExpired) status.reportFailure(resource, error);
        const { min, max } = status.isLeftOut(resource) ? LEFT_OUT_RETRY_MS : RETRY_MS;
        retryMs = Math.min(Math.max(min, 2 * retryMs), max);
        const waitMs = Math.max(retryMs, error instanceof ServerBusy ? error.waitMs : 0);
        await sleep(waitMs, undefined, { signal: stop }).catch(() => undefined);
      }
    }
    await coverage.end(resource);
  }

  /** Events that were replayed have no `receivedAt`, and prove no coverage. */
  private async storeChanges(events: readonly WatchEvent[], receivedAt?: number, isWatched = true): Promise<void> {
    const { cluster, liveQueue, coverage } = this.shared;
    const lines = events.filter((event) => this.filter.accept(event)).map((event) => JSON.stringify(event));
    if (lines.length === 0) return;
    const watched = receivedAt && isWatched ? coverage.describeUntil(this.resource, receivedAt) : undefined;
    const data = Buffer.from(lines.join('\n'));
    await liveQueue.enqueue(cluster, { path: this.resource.source, data, receivedAt, watched });
  }

  /** While the watch runs, a list says nothing about the changes that the watch has yet to deliver. */
  private readonly storePage = (objects: JsonObject[], at: number): Promise<void> =>
    this.storeChanges(
      objects.map((object) => ({ type: 'ADDED', object })),
      at,
      !this.isRunning,
    );

  private async listObjects(): Promise<void> {
    const { resource, source, needsCoverage, keepsEveryVersion } = this.resource;
    const { cluster, liveQueue, coverage, namespaces } = this.shared;
    this.listedNamespaces = namespaces.claimed;
    this.filter.beginList(await liveQueue.listExistingObjects(cluster, source, resource));
    const list = await this.client.list(this.storePage);
    // Coverage ends the status of an object that was deleted in a gap. Any other object ends when it was last seen.
    const [at, order] = [needsCoverage ? list.at : null, Number(list.version) || 0];
    const deletions = this.filter
      .endList()
      .map((object): DeletionFact => ({ kind: 'deletion', object, at, order, latest: null }));
    if (deletions.length > 0) await liveQueue.enqueue(cluster, { path: source, data: new Uint8Array(), deletions });
    this.lastList = list;
    if (!this.isRunning) coverage.begin(this.resource, list.at);
    this.isRunning = true;
    // Resuming from before the list replays the missed changes. After an etcd restore, the stored version is too high.
    const canReplay = this.storedVersion !== '' && Number(this.storedVersion) < Number(list.version);
    // Many conditions of subjects have no `lastTransitionTime`, so nothing would date a replayed change.
    if (!canReplay || !keepsEveryVersion) this.storedVersion = list.version;
  }

  /** The objects of a namespace that an operator has newly claimed were passed over until now. */
  private async listNewNamespaces(): Promise<void> {
    const { claimed } = this.shared.namespaces;
    for (const namespace of claimed)
      if (!this.listedNamespaces.has(namespace)) await this.client.list(this.storePage, namespace);
    this.listedNamespaces = claimed;
  }

  private async watchOneCycle(): Promise<void> {
    const { coverage, status, timing } = this.shared;
    const { cycleSeconds, graceSeconds } = timing;
    const startedAt = wallClock();
    const resourceVersion = this.storedVersion;
    const query = { watch: 'true', allowWatchBookmarks: 'true', timeoutSeconds: String(cycleSeconds), resourceVersion };
    const timeoutSeconds = cycleSeconds + graceSeconds;
    const readClock = (): number => {
      const now = wallClock();
      // The request's timer does not run while a laptop sleeps, so the wall clock is checked too.
      if (now - startedAt > timeoutSeconds * SECOND) throw new Error('it stalled');
      return now;
    };
    let allStored: Promise<unknown> = Promise.resolve();
    const cycle = this.client.request({ query, timeoutSeconds }, async (response, abort) => {
      status.reportWorking(this.resource);
      for await (const { type, object } of readWatchEvents(response)) {
        const version = getResourceVersion(object);
        // When a replayed change arrives says nothing about when it happened, so that time remains a gap.
        const receivedAt = Number(version) <= Number(this.lastList.version) ? undefined : readClock();
        const stored = this.storeChanges(type === 'BOOKMARK' ? [] : [{ type, object }], receivedAt);
        // The stored version advances in order, and never past an event that is not durable yet.
        allStored = Promise.all([allStored, stored]).then(() => {
          if (version) this.storedVersion = version;
        });
        allStored.catch(abort);
      }
      checkCycleEnd(response, startedAt, cycleSeconds);
      return readClock();
    });
    await coverage.finishCycle(this.resource, await cycle.finally(() => allStored));
  }
}
