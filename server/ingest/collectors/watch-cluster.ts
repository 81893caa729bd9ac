// Lists and watches the operators of clusters. The stream is read here, because the client library's own watch cannot
// be given up before the server answers, and drops lines that it cannot parse.
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { toClusterName } from '../../../shared/domain/cluster';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asObject, asObjects, asString, tryParseJson } from '../../../shared/lib/json-values';
import type { Span } from '../../../shared/lib/spans';
import { DAY, SECOND, wallClock } from '../../../shared/lib/time';
import type { LiveQueue } from '../live-queue';
import { openContext, type Context } from './kubeconfig';

interface Resource {
  name: string;
  path: string;
  query?: Record<string, string>;
  /** The time that this watch sees is the cluster's coverage. */
  covers?: true;
}

const RESOURCES: Resource[] = [
  { name: 'clusteroperators', path: '/apis/config.openshift.io/v1/clusteroperators', covers: true },
  { name: 'clusterversions', path: '/apis/config.openshift.io/v1/clusterversions' },
  {
    name: 'clusterserviceversions',
    path: '/apis/operators.coreos.com/v1alpha1/clusterserviceversions',
    query: { labelSelector: '!olm.copiedFrom' },
  },
  { name: 'events', path: '/api/v1/events', query: { fieldSelector: 'reason=OperatorStatusChanged' } },
];

export interface WatchTimes {
  /** The server ends each watch after this long. That it does so on time proves that nothing was missed. */
  cycleSeconds: number;
  /** A watch that is this much overdue has stalled. */
  graceSeconds: number;
  /** Everything is listed afresh this often, so that retention never takes an unchanged object's only record. */
  relistSeconds: number;
}

const TIMES: WatchTimes = { cycleSeconds: 10, graceSeconds: 10, relistSeconds: DAY / SECOND };

const LONGEST_WAIT_MS = 10_000;
/** The API server itself gives a request up after a minute. */
const PAGE = { items: 500, seconds: 65 };

class Expired extends Error {}

function explain(status: number, { name }: Resource): string {
  if (status === 404) return `This cluster has no ${name} API. The rest is still watched.`;
  if (status === 403)
    return `The account may not watch ${name}. Bind it to the flapscope-reader ClusterRole; the rest is still watched.`;
  return status === 401 ? "The API server refuses the kubeconfig's credentials." : `The API server answered ${status}.`;
}

const versionOf = (object: unknown): string => asString(asObject(asObject(object).metadata).resourceVersion);

class Watcher {
  /** All up to this version is stored, and the next watch resumes from it. */
  private version = '';
  /** Up to here nothing was missed. Null after a break. */
  private seenUntil: number | null = null;
  private listed = { version: '', at: 0 };
  private readonly name: string;

  constructor(
    private readonly context: Context,
    private readonly resource: Resource,
    private readonly cluster: string,
    private readonly inbox: LiveQueue,
    private readonly times: WatchTimes,
    private readonly stop: AbortSignal,
  ) {
    this.name = `watch ${resource.name}`;
  }

  async run(): Promise<void> {
    const { inbox, stop } = this;
    for (let failures = 0; !stop.aborted;) {
      try {
        const stale = this.listed.at < Math.max(wallClock() - this.times.relistSeconds * SECOND, inbox.dataRemovedAt);
        if (this.seenUntil === null || stale) await this.list();
        await this.watch();
        failures = 0;
      } catch (error) {
        if (stop.aborted) return;
        // What lay before the list is gone from the server, but all since then can still be had.
        if (error instanceof Expired && Number(this.version) < Number(this.listed.version)) {
          [this.version, this.seenUntil] = [this.listed.version, this.listed.at];
          continue;
        }
        this.seenUntil = null;
        if (error instanceof Expired) this.version = '';
        else {
          const broken = `The watch broke off (${errorMessage(error)}). Retrying; the time until then is a gap.`;
          inbox.reportStatus(this.cluster, this.name, error instanceof UserError ? error.message : broken);
        }
        const wait = Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS);
        await sleep(wait, undefined, { signal: stop }).catch(() => undefined);
      }
    }
  }

  /** `read` may end the request with `fail`. It has stalled if it is not over after `seconds`. */
  private async request<T>(
    query: Record<string, string>,
    seconds: number,
    read: (response: IncomingMessage, fail: (error: unknown) => void) => Promise<T>,
  ): Promise<T> {
    const { resource, stop } = this;
    const ended = new AbortController();
    const end = (reason: unknown): void => ended.abort(reason);
    const timer = setTimeout(() => end(new Error('it stalled')), seconds * 1000);
    stop.addEventListener('abort', end);
    try {
      stop.throwIfAborted();
      const response = await this.context.get(resource.path, { ...resource.query, ...query }, ended.signal);
      const { statusCode: status = 0 } = response;
      if (status !== 200) throw status === 410 ? new Expired() : new UserError(explain(status, resource));
      return await read(response, end);
    } catch (error) {
      throw ended.signal.aborted ? ended.signal.reason : error;
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', end);
      ended.abort();
    }
  }

  private store(lines: string, receivedAt?: number, seen?: Span): Promise<unknown> {
    const watched = this.resource.covers && seen;
    if (!lines && !watched) return Promise.resolve();
    return this.inbox.enqueue(this.cluster, { path: this.name, data: Buffer.from(lines), receivedAt, watched });
  }

  private async list(): Promise<void> {
    const listed = { version: '', at: 0 };
    let next = '';
    do {
      const query = { limit: String(PAGE.items), continue: next };
      const page = asObject(tryParseJson(await this.request(query, PAGE.seconds, (response) => text(response))));
      listed.version = versionOf(page);
      if (!listed.version) throw new Error('the answer is no list of objects');
      // All pages show the moment of the first.
      const at = (listed.at ||= wallClock());
      const lines = asObjects(page.items).map((object) => JSON.stringify({ type: 'ADDED', object }));
      await this.store(lines.join('\n'), at, { from: at, to: at });
      next = asString(asObject(page.metadata).continue);
    } while (next);
    this.listed = listed;
    this.seenUntil ??= listed.at;
    // Resuming from before the list replays what was missed. A restored etcd never reaches the old version.
    if (!(this.version && Number(this.version) < Number(listed.version))) this.version = listed.version;
  }

  private async watch(): Promise<void> {
    const { cycleSeconds, graceSeconds } = this.times;
    const began = wallClock();
    const query = {
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(cycleSeconds),
      resourceVersion: this.version,
    };
    const seen = (): Span => {
      const span = { from: this.seenUntil ?? began, to: wallClock() };
      // Timers stand still while a laptop sleeps.
      if (span.to - began > (cycleSeconds + graceSeconds) * SECOND) throw new Error('it stalled');
      this.seenUntil = span.to;
      return span;
    };
    let stored: Promise<unknown> = Promise.resolve();
    await this.request(query, cycleSeconds + graceSeconds, async (response, fail) => {
      const keep = (delivery: Promise<unknown>, version: string): void => {
        // The version moves in order, and never past something unstored.
        stored = Promise.all([stored, delivery]).then(() => (this.version = version || this.version));
        stored.catch(fail);
      };
      this.inbox.reportStatus(this.cluster, this.name);
      const lines = createInterface({ input: response.on('close', () => lines.close()) }).on('error', () => undefined);
      for await (const line of lines) {
        const { type, object } = asObject(tryParseJson(line));
        if (type === 'ERROR')
          throw asObject(object).code === 410 ? new Expired() : new Error(asString(asObject(object).message));
        if (!type) throw new Error('a line was cut off');
        const [version, data] = [versionOf(object), type === 'BOOKMARK' ? '' : line];
        // The arrival of a replayed change dates nothing, and its time stays a gap.
        const span = Number(version) <= Number(this.listed.version) ? undefined : seen();
        keep(this.store(data, span?.to, span), version);
      }
      if (!response.complete || wallClock() - began < (cycleSeconds - 0.5) * SECOND)
        throw new Error('the API server closed it early');
      keep(this.store('', undefined, seen()), '');
    }).finally(() => stored);
  }
}

/** Returns each context's cluster name, and a promise that ends once `stop` has ended all watches. */
export async function watchClusters(
  file: string,
  names: readonly string[],
  inbox: LiveQueue,
  stop: AbortSignal,
  given: Partial<WatchTimes> = {},
): Promise<{ clusters: string[]; done: Promise<unknown> }> {
  const times = { ...TIMES, ...given };
  const contexts = await Promise.all((names.length > 0 ? names : [undefined]).map((name) => openContext(file, name)));
  const clusters = contexts.map(({ name }) => toClusterName(name));
  if (new Set(clusters).size < clusters.length)
    throw new UserError('Two of the contexts would get the same cluster name.');
  for (const cluster of clusters) await inbox.createCluster(cluster);
  const runs = contexts.flatMap((context) =>
    RESOURCES.map((resource) => new Watcher(context, resource, toClusterName(context.name), inbox, times, stop).run()),
  );
  return { clusters, done: Promise.all(runs) };
}
