// Watches one cluster, read-only. The client library finds and refreshes the credentials. The stream is read here,
// because the library's own watch cannot be given up before the server answers, and drops lines it cannot parse.
import type { KubeConfig } from '@kubernetes/client-node';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { nameFrom } from '../../shared/cluster';
import { UserError } from '../../shared/errors';
import { messageOf } from '../../shared/text';
import { HOUR, SECOND, wallClock } from '../../shared/time';
import type { Inbox } from '../analysis/inbox';
import { obj, str, tryJson } from '../read/values';

interface Resource {
  name: string;
  path: string;
  query?: Record<string, string>;
}

const RESOURCES: Resource[] = [
  { name: 'clusteroperators', path: '/apis/config.openshift.io/v1/clusteroperators' },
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
}

const LONGEST_WAIT_MS = 15_000;
/** Everything is looked at afresh this often, so that retention never takes an unchanged operator's only record. */
const FRESH_LOOK = HOUR;

class Expired extends Error {}

function explain(status: number, { name }: Resource): string {
  if (status === 404) return `This cluster has no ${name} API. The rest is still watched.`;
  if (status === 403)
    return `The account may not watch ${name}. Bind it to the flapscope-reader ClusterRole; the rest is still watched.`;
  return status === 401 ? "The API server refuses the kubeconfig's credentials." : `The API server answered ${status}.`;
}

class Watcher {
  /** Where to resume. Empty: start with all objects as they are now. */
  private version = '';
  /** Up to here nothing was missed. Null after a break. */
  private seenUntil: number | null = null;
  private lookedAt = 0;

  constructor(
    private readonly config: KubeConfig,
    private readonly resource: Resource,
    private readonly cluster: string,
    private readonly inbox: Inbox,
    private readonly times: WatchTimes,
  ) {}

  async run(stop: AbortSignal): Promise<void> {
    const name = `watch ${this.resource.name}`;
    for (let failures = 0; !stop.aborted;) {
      try {
        await this.cycle(stop, () => this.inbox.report(this.cluster, name));
        failures = 0;
      } catch (error) {
        this.seenUntil = null;
        if (error instanceof Expired) this.version = '';
        else if (!stop.aborted)
          this.inbox.report(
            this.cluster,
            name,
            error instanceof UserError
              ? error.message
              : `The watch broke off (${messageOf(error)}). Retrying; the time until then is a gap.`,
          );
        await sleep(Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS), undefined, { signal: stop }).catch(
          () => undefined,
        );
      }
    }
  }

  private async connect(seconds: number, signal: AbortSignal): Promise<http.IncomingMessage> {
    const url = new URL(`${this.config.getCurrentCluster()?.server.replace(/\/$/, '')}${this.resource.path}`);
    const query = {
      ...this.resource.query,
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(seconds),
      resourceVersion: this.version,
    };
    url.search = String(new URLSearchParams(query));
    const options: https.RequestOptions = { signal, headers: { 'User-Agent': 'flapscope' } };
    await this.config.applyToHTTPSOptions(options);
    const [response] = (await once(
      (url.protocol === 'http:' ? http : https).get(url, options).on('error', () => undefined),
      'response',
    )) as [http.IncomingMessage];
    if (response.statusCode === 200) return response;
    response.destroy();
    throw response.statusCode === 410 ? new Expired() : new UserError(explain(response.statusCode ?? 0, this.resource));
  }

  private async cycle(stop: AbortSignal, heard: () => void): Promise<void> {
    // After a break the server first replays what was missed. Arrival dates none of that, and its time stays a gap.
    const replay = this.version !== '' && this.seenUntil === null;
    if (!replay && wallClock() - this.lookedAt > FRESH_LOOK) this.version = '';
    const fresh = this.version === '';
    const seconds = replay ? 1 : this.times.cycleSeconds;
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const timer = setTimeout(() => ended.abort(new Error('it stalled')), (seconds + this.times.graceSeconds) * 1000);
    stop.addEventListener('abort', end);
    let [newest, stored] = [this.version, Promise.resolve<unknown>(null)];
    const deliver = (line: string): void => {
      const now = wallClock();
      const watched = replay || this.resource !== RESOURCES[0] ? undefined : { from: this.seenUntil ?? now, to: now };
      if (!replay) this.seenUntil = now;
      if (!line && !watched) return;
      const parcel = {
        path: `watch ${this.resource.name}`,
        data: Buffer.from(line),
        receivedAt: replay ? undefined : now,
        watched,
      };
      const delivery = this.inbox.deliver(this.cluster, parcel);
      delivery.catch((error: unknown) => ended.abort(error));
      stored = Promise.all([stored, delivery]);
      stored.catch(() => undefined);
    };
    try {
      const began = wallClock();
      const response = await this.connect(seconds, ended.signal);
      const lines = createInterface({
        input: response.on('error', () => undefined).on('close', () => lines.close()),
      }).on('error', () => undefined);
      for await (const line of lines) {
        const { type, object } = obj(tryJson(line));
        if (type === 'ERROR') throw obj(object).code === 410 ? new Expired() : new Error(str(obj(object).message));
        if (!type) throw new Error('a line was cut off');
        const version = str(obj(obj(object).metadata).resourceVersion);
        if (Number(version) > Number(newest)) newest = version;
        deliver(type === 'BOOKMARK' ? '' : line);
        heard();
      }
      ended.signal.throwIfAborted();
      if (!response.complete || wallClock() - began < (seconds - 0.5) * SECOND)
        throw new Error('the API server closed it early');
      deliver('');
      await stored;
      this.version = replay ? '' : newest;
      if (fresh) this.lookedAt = began;
      heard();
    } catch (error) {
      // The first objects come in no order, so half of them is no place to resume from. Nor is anything unstored.
      await stored.then(
        () => fresh || (this.version = newest),
        () => undefined,
      );
      throw ended.signal.aborted && !(error instanceof Expired) ? ended.signal.reason : error;
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', end);
      end();
    }
  }
}

/** Returns each context's cluster name, and a promise that ends once `stop` has ended all watches. */
export async function watchClusters(
  file: string,
  contexts: readonly string[],
  inbox: Inbox,
  stop: AbortSignal,
  times: WatchTimes = { cycleSeconds: 10, graceSeconds: 10 },
): Promise<{ clusters: string[]; done: Promise<unknown> }> {
  const { KubeConfig } = await import('@kubernetes/client-node');
  const load = (context?: string): KubeConfig => {
    const config = new KubeConfig();
    try {
      config.loadFromFile(file);
    } catch (error) {
      // A parser's message quotes the lines around the fault, and those may hold a token.
      throw new UserError(`${file}: not a usable kubeconfig: ${messageOf(error).split('\n', 1)[0]}`);
    }
    if (context) config.setCurrentContext(context);
    if (config.getCurrentCluster()) return config;
    throw new UserError(
      `${file} has no context "${config.getCurrentContext() ?? ''}". It has: ${
        config
          .getContexts()
          .map(({ name }) => name)
          .join(', ') || 'none'
      }.`,
    );
  };
  const configs = contexts.length > 0 ? contexts.map(load) : [load()];
  const clusters = configs.map((config) => nameFrom(config.getCurrentContext()));
  if (new Set(clusters).size < clusters.length)
    throw new UserError('Two of the contexts would get the same cluster name.');
  for (const cluster of clusters) await inbox.announce(cluster);
  const runs = configs.flatMap((config, index) =>
    RESOURCES.map((resource) => new Watcher(config, resource, clusters[index] ?? '', inbox, times).run(stop)),
  );
  return { clusters, done: Promise.all(runs) };
}
