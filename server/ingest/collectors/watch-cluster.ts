// Lists and watches the operators of clusters. The client library's own watch is not used, because it cannot be
// cancelled before the server answers, and it drops lines that it cannot parse.
import { uniq } from 'es-toolkit';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { toClusterName } from '../../../shared/domain/cluster';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asObject, asObjects, asString, tryParseJson } from '../../../shared/lib/json-values';
import { DAY, SECOND, wallClock, type Span } from '../../../shared/lib/time';
import type { LiveQueue } from '../live-queue';
import { createKubeClient, type KubeClient } from './kubeconfig';

type Query = Record<string, string>;
/** The cluster counts as observed for as long as the resource with `definesCoverage` is being watched. */
type Resource = { name: string; apiPath: string; query?: Query; definesCoverage?: true };

const OLM_API = '/apis/operators.coreos.com/v1alpha1';
const RESOURCES: Resource[] = [
  { name: 'clusteroperators', apiPath: '/apis/config.openshift.io/v1', definesCoverage: true },
  { name: 'clusterversions', apiPath: '/apis/config.openshift.io/v1' },
  { name: 'clusterserviceversions', apiPath: OLM_API, query: { labelSelector: '!olm.copiedFrom' } },
  { name: 'events', apiPath: '/api/v1', query: { fieldSelector: 'reason=OperatorStatusChanged' } },
];

const DEFAULT_TIMING = {
  /** The server is asked to end each watch after this long. If it does so on time, no event was missed. */
  cycleSeconds: 10,
  /** A watch that is this much overdue has stalled. */
  graceSeconds: 10,
  /** All objects are listed again this often, so that retention never deletes an unchanged object's only record. */
  relistSeconds: DAY / SECOND,
};
type WatchTiming = typeof DEFAULT_TIMING;

/** A watch may end this much before its time and still count as complete. */
const EARLY_END_TOLERANCE = 0.5 * SECOND;
const MIN_RETRY_MS = 250;
const MAX_RETRY_MS = 10_000;
const LIST_PAGE_SIZE = 500;
/** The API server itself cancels a request after a minute. */
const LIST_TIMEOUT_SECONDS = 65;

/** 410 Gone: the API server no longer has the history since the requested resourceVersion. */
class ResourceVersionExpired extends Error {}

function createHttpError(status: number | undefined, { name }: Resource): Error {
  if (status === 410) return new ResourceVersionExpired();
  if (status === 404) return new UserError(`This cluster has no ${name} API. The rest is still watched.`);
  if (status === 401) return new UserError("The API server refuses the kubeconfig's credentials.");
  if (status !== 403) return new UserError(`The API server answered ${status}.`);
  const advice = 'Bind it to the flapscope-reader ClusterRole; the rest is still watched.';
  return new UserError(`The account may not watch ${name}. ${advice}`);
}

const getResourceVersion = (object: unknown): string => asString(asObject(asObject(object).metadata).resourceVersion);

class ResourceWatcher {
  /** Every change up to this resourceVersion is stored, and the next watch resumes from it. */
  private storedVersion = '';
  /** No event was missed up to this time. It is null after the watch has failed. */
  private observedUntil: number | null = null;
  private lastList = { version: '', at: 0 };
  private readonly cluster: string;
  private readonly collector: string;

  constructor(
    private readonly client: KubeClient,
    private readonly resource: Resource,
    private readonly liveQueue: LiveQueue,
    private readonly timing: WatchTiming,
    private readonly stop: AbortSignal,
  ) {
    this.cluster = toClusterName(client.contextName);
    this.collector = `watch ${resource.name}`;
  }

  async watchUntilStopped(): Promise<void> {
    const { liveQueue, stop } = this;
    let retryMs = MIN_RETRY_MS;
    while (!stop.aborted) {
      try {
        const relistBefore = Math.max(wallClock() - this.timing.relistSeconds * SECOND, liveQueue.dataRemovedAt);
        if (this.observedUntil === null || this.lastList.at < relistBefore) await this.listObjects();
        await this.watchOneCycle();
        retryMs = MIN_RETRY_MS;
      } catch (error) {
        if (stop.aborted) return;
        const hasExpired = error instanceof ResourceVersionExpired;
        // The server has lost the changes from before the last list, but it still has all those since.
        if (hasExpired && Number(this.storedVersion) < Number(this.lastList.version)) {
          this.storedVersion = this.lastList.version;
          this.observedUntil = this.lastList.at;
          continue;
        }
        this.observedUntil = null;
        const brokeOff = `The watch broke off (${errorMessage(error)}). Retrying; the time until then is a gap.`;
        if (hasExpired) this.storedVersion = '';
        else
          liveQueue.reportStatus(this.cluster, this.collector, error instanceof UserError ? error.message : brokeOff);
        await sleep(retryMs, undefined, { signal: stop }).catch(() => undefined);
        retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
      }
    }
  }

  /** The request fails unless `readBody` finishes within the timeout. `readBody` may also end it with `abort`. */
  private async request<T>(
    query: Query,
    timeoutSeconds: number,
    readBody: (response: IncomingMessage, abort: (reason: unknown) => void) => Promise<T>,
  ): Promise<T> {
    const { client, resource, stop } = this;
    const controller = new AbortController();
    const abort = (reason: unknown): void => controller.abort(reason);
    const timer = setTimeout(() => abort(new Error('it stalled')), timeoutSeconds * 1000);
    stop.addEventListener('abort', abort);
    try {
      stop.throwIfAborted();
      const path = `${resource.apiPath}/${resource.name}`;
      const response = await client.get(path, { ...resource.query, ...query }, controller.signal);
      if (response.statusCode !== 200) throw createHttpError(response.statusCode, resource);
      return await readBody(response, abort);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', abort);
      controller.abort();
    }
  }

  /** Stores watch events, one on each line, with the span of time in which no other event was missed. */
  private storeEvents(lines: string, receivedAt?: number, observed?: Span): Promise<unknown> {
    const watched = this.resource.definesCoverage ? observed : undefined;
    if (!lines && !watched) return Promise.resolve();
    const batch = { path: this.collector, data: Buffer.from(lines), receivedAt, watched };
    return this.liveQueue.enqueue(this.cluster, batch);
  }

  private async listObjects(): Promise<void> {
    const list = { version: '', at: 0 };
    let continueToken = '';
    do {
      const query = { limit: String(LIST_PAGE_SIZE), continue: continueToken };
      const page = asObject(tryParseJson(await this.request(query, LIST_TIMEOUT_SECONDS, (body) => text(body))));
      list.version = getResourceVersion(page);
      if (!list.version) throw new Error('the answer is no list of objects');
      // Every page shows the cluster as it was at the time of the first page.
      list.at ||= wallClock();
      const lines = asObjects(page.items).map((object) => JSON.stringify({ type: 'ADDED', object }));
      await this.storeEvents(lines.join('\n'), list.at, { from: list.at, to: list.at });
      continueToken = asString(asObject(page.metadata).continue);
    } while (continueToken);
    this.lastList = list;
    this.observedUntil ??= list.at;
    // Resuming from before the list replays the missed changes. After an etcd restore, the stored version is too high.
    const canReplay = this.storedVersion !== '' && Number(this.storedVersion) < Number(list.version);
    if (!canReplay) this.storedVersion = list.version;
  }

  private async watchOneCycle(): Promise<void> {
    const { cycleSeconds, graceSeconds } = this.timing;
    const startedAt = wallClock();
    const resourceVersion = this.storedVersion;
    const query = { watch: 'true', allowWatchBookmarks: 'true', timeoutSeconds: String(cycleSeconds), resourceVersion };
    const observeUntilNow = (): Span => {
      const span = { from: this.observedUntil ?? startedAt, to: wallClock() };
      // The request's timer does not run while a laptop sleeps, so the wall clock is checked too.
      if (span.to - startedAt > (cycleSeconds + graceSeconds) * SECOND) throw new Error('it stalled');
      this.observedUntil = span.to;
      return span;
    };
    let allStored: Promise<unknown> = Promise.resolve();
    await this.request(query, cycleSeconds + graceSeconds, async (response, abort) => {
      // The stored version advances in order, and never past an event that is not durable yet.
      const advanceOnceStored = (stored: Promise<unknown>, version: string): void => {
        allStored = Promise.all([allStored, stored]).then(() => {
          if (version) this.storedVersion = version;
        });
        allStored.catch(abort);
      };
      this.liveQueue.reportStatus(this.cluster, this.collector);
      const lines = createInterface({ input: response.on('close', () => lines.close()) }).on('error', () => undefined);
      for await (const line of lines) {
        const { type, object } = asObject(tryParseJson(line));
        if (!type) throw new Error('a line was cut off');
        const { code, message } = asObject(object);
        if (type === 'ERROR') throw code === 410 ? new ResourceVersionExpired() : new Error(asString(message));
        const version = getResourceVersion(object);
        // When a replayed change arrives says nothing about when it happened, so that time remains a gap.
        const observed = Number(version) <= Number(this.lastList.version) ? undefined : observeUntilNow();
        advanceOnceStored(this.storeEvents(type === 'BOOKMARK' ? '' : line, observed?.to, observed), version);
      }
      if (!response.complete || wallClock() - startedAt < cycleSeconds * SECOND - EARLY_END_TOLERANCE)
        throw new Error('the API server closed it early');
      advanceOnceStored(this.storeEvents('', undefined, observeUntilNow()), '');
    }).finally(() => allStored);
  }
}

/** Watches the named contexts, or else the current one. `stopped` resolves once `stop` has ended every watch. */
export async function watchClusters(
  kubeconfig: string,
  contextNames: readonly string[],
  liveQueue: LiveQueue,
  stop: AbortSignal,
  timingOverrides: Partial<WatchTiming> = {},
): Promise<{ clusters: string[]; stopped: Promise<unknown> }> {
  const timing = { ...DEFAULT_TIMING, ...timingOverrides };
  const contexts = contextNames.length > 0 ? contextNames : [undefined];
  const clients = await Promise.all(contexts.map((context) => createKubeClient(kubeconfig, context)));
  const clusters = clients.map(({ contextName }) => toClusterName(contextName));
  if (uniq(clusters).length < clusters.length)
    throw new UserError('Two of the contexts would get the same cluster name.');
  for (const cluster of clusters) await liveQueue.createCluster(cluster);
  const watches = clients.flatMap((client) =>
    RESOURCES.map((resource) => new ResourceWatcher(client, resource, liveQueue, timing, stop).watchUntilStopped()),
  );
  return { clusters, stopped: Promise.all(watches) };
}
