// Puts the server together, starts its collectors, and takes it all down in order.
import { randomBytes } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { isIP, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino, stdTimeFunctions, type Logger } from 'pino';
import { version } from '../../package.json';
import { checkClusterName } from '../../shared/domain/cluster';
import { listInputProblems } from '../../shared/format/report-text';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DAY, HOUR, SECOND, wallClock } from '../../shared/lib/time';
import { Evaluator } from '../evaluate/evaluator';
import { Access } from '../http/access';
import { createApp } from '../http/app';
import { isLoopback } from '../http/guards';
import { followAuditLog } from '../ingest/collectors/follow-audit-log';
import { fetchPrometheusHistory } from '../ingest/collectors/prometheus-history';
import { watchClusters } from '../ingest/collectors/watch-cluster';
import { importDemo } from '../ingest/import-demo';
import { importFiles } from '../ingest/import-files';
import { findInputFiles } from '../ingest/input-files';
import { LiveQueue } from '../ingest/live-queue';
import { removeAbandonedScratchFolders, withScratchFolder } from '../ingest/scratch-folder';
import { DuckDbLakeEngine } from '../lake/duckdb-engine';
import { listLake } from '../lake/lake-layout';
import { EmbeddedStore } from '../store/embedded-store';
import { applyRetention } from '../store/retention';
import { Store } from '../store/store';
import { clusterNameOf, dataFolder, settingsOf, type SettingsOptions } from './options';
import { addressFile } from './remote';
import { interruption, print, withProgress } from './terminal';

export interface ServeOptions extends SettingsOptions {
  port: number;
  host: string;
  data?: string;
  cluster?: string;
  at?: number;
  demo?: boolean;
  lake?: string;
  trino?: string;
  trinoCatalog: string;
  trinoTimeout: number;
  kubeconfig?: string;
  context?: string[];
  follow?: string[];
  prometheus?: string;
  since: number;
  retention: number;
  maxUpload: number;
  tlsCert?: string;
  tlsKey?: string;
  publicUrl?: string;
  allowHost?: string[];
  embedOrigin?: string[];
  proxyHeader?: string;
  proxyAddress?: string[];
  proxyAdmin?: string[];
}

const DRAIN_MS = 25_000;

function secretsIn(name: string): string[] {
  const tokens = (process.env[`FLAPSCOPE_${name}`] ?? '').split(/[\s,]+/).filter(Boolean);
  if (tokens.some((token) => token.length < 16))
    throw new UserError(`FLAPSCOPE_${name} must have at least 16 characters. Make one with: openssl rand -hex 24`);
  return tokens;
}

/** Kept beside the store, so that share links outlive a restart, and outside it, so that no backup holds it. */
async function grantSecret(folder: string | null): Promise<string> {
  const fresh = randomBytes(32).toString('hex');
  const given = secretsIn('GRANT_SECRET').join();
  if (given || !folder) return given || fresh;
  const file = join(folder, 'grant-secret');
  return (await readFile(file, 'utf8').catch(() => '')) || writeFile(file, fresh, { mode: 0o600 }).then(() => fresh);
}

function openLog(): Logger {
  const level = process.env.FLAPSCOPE_LOG_LEVEL || 'info';
  if (!/^(?:debug|info|warn|error|silent)$/.test(level))
    throw new UserError('FLAPSCOPE_LOG_LEVEL must be debug, info, warn, error or silent.');
  const formatters = { level: (label: string) => ({ level: label }) };
  // A log on a full disk, or one whose reader has left, must not end the server.
  const target = process.stderr.on('error', () => undefined);
  return pino({ level, base: undefined, formatters, timestamp: stdTimeFunctions.isoTime }, target);
}

async function openLake({ lake = '', trino, trinoCatalog, trinoTimeout }: ServeOptions): Promise<Store> {
  await listLake(lake);
  return new Store(
    trino
      ? new (await import('../lake/trino-engine')).TrinoLakeEngine(lake, {
          url: trino,
          catalog: trinoCatalog,
          timeoutSeconds: trinoTimeout,
        })
      : new DuckDbLakeEngine(lake),
  );
}

/** Returns once all that was asked for is imported and the collectors run; `running` ends when they have stopped. */
async function collect(
  paths: string[],
  options: ServeOptions,
  store: EmbeddedStore,
  inbox: LiveQueue,
  workspace: Evaluator,
  log: Logger,
  stop: AbortSignal,
): Promise<{ first?: string; running: Promise<unknown>[] }> {
  const { kubeconfig, follow = [], prometheus } = options;
  const relistSeconds = Math.min(DAY, options.retention / 2) / SECOND;
  const watch = kubeconfig
    ? await watchClusters(kubeconfig, options.context ?? [], inbox, stop, { relistSeconds })
    : null;
  const name = checkClusterName(
    options.cluster ??
      watch?.clusters[0] ??
      (paths.length + follow.length > 0 ? clusterNameOf(paths[0] ?? follow[0]) : 'prometheus'),
  );
  if (paths.length > 0 || prometheus) {
    const { inputs } = await withScratchFolder(async (scratch) => {
      const history = prometheus
        ? await fetchPrometheusHistory(
            prometheus,
            { from: wallClock() - options.since, to: wallClock() },
            scratch,
            stop,
          )
        : [];
      const sources = [...(await findInputFiles(paths)), ...history];
      return withProgress((onProgress) =>
        importFiles(store, name, sources, { at: options.at, signal: stop, onProgress }),
      );
    });
    for (const problem of listInputProblems(inputs).slice(0, 20)) log.warn(problem);
    await workspace.refreshSummary(name);
  }
  if (follow.length > 0) await inbox.createCluster(name);
  const given = watch || prometheus || paths.length + follow.length > 0;
  if (options.demo && !given && (await store.listClusters()).length === 0) await importDemo(store, workspace);
  const retain = async (): Promise<void> => {
    while (!stop.aborted) {
      try {
        for (const { key, live } of await store.listClusters())
          if (live) await applyRetention(store, key, wallClock() - options.retention);
      } catch (error) {
        log.error({ err: error }, 'retention failed');
      }
      await sleep(Math.min(HOUR, options.retention / 4) / 1000, undefined, { signal: stop }).catch(() => undefined);
    }
  };
  return {
    first: given ? name : undefined,
    running: [
      retain(),
      ...(watch ? [watch.done] : []),
      ...follow.map((file) => followAuditLog(file, name, inbox, stop)),
    ],
  };
}

async function listen(
  app: http.RequestListener,
  { port, host, tlsCert, tlsKey }: ServeOptions,
): Promise<{ server: http.Server; url: string }> {
  try {
    // An upload of gigabytes may take longer than any fixed time.
    const settings = { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 95_000 };
    const server =
      tlsCert && tlsKey
        ? https.createServer({ ...settings, cert: await readFile(tlsCert), key: await readFile(tlsKey) }, app)
        : http.createServer(settings, app);
    await once(server.setTimeout(600_000).listen(port, host), 'listening');
    const name = /^(?:0\.0\.0\.0|::)$/.test(host) ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
    return { server, url: `${tlsCert ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}` };
  } catch (error) {
    throw new UserError(
      (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
        ? `Port ${port} is taken. Choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${errorMessage(error)}`,
    );
  }
}

/** Takes no new requests, and lets those that are running finish. */
async function drain(server: http.Server): Promise<void> {
  const timers = [
    setInterval(() => server.closeIdleConnections(), 50),
    setTimeout(() => server.closeAllConnections(), DRAIN_MS),
  ];
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  await new Promise((resolve) => server.close(resolve));
  for (const timer of timers) clearTimeout(timer);
}

function checkOptions(paths: string[], options: ServeOptions): void {
  const { trino, lake, tlsCert, tlsKey, context, kubeconfig, embedOrigin = [] } = options;
  if (trino && !lake) throw new UserError('--trino needs --lake: the folder that Trino reads.');
  if (lake && paths.length > 0)
    throw new UserError('A server over a lake only reads. Add to the lake with: flapscope import --lake');
  if (!tlsCert !== !tlsKey) throw new UserError('--tls-cert and --tls-key go together.');
  if (context && !kubeconfig) throw new UserError('--context needs --kubeconfig.');
  if (!options.proxyHeader && (options.proxyAddress || options.proxyAdmin))
    throw new UserError('--proxy-address and --proxy-admin need --proxy-header.');
  const named = options.proxyAddress?.find((address) => !isIP(address));
  if (named) throw new UserError(`--proxy-address ${named}: expected one IP address.`);
  const bad = embedOrigin.find((origin) => !/^(?:\*|https?:\/\/[\w.*:[\]-]+)$/.test(origin));
  if (bad)
    throw new UserError(`--embed-origin ${bad}: expected an origin such as https://wiki.example.com, with no path.`);
}

export async function serve(paths: string[], options: ServeOptions): Promise<void> {
  const { host, lake, publicUrl, proxyHeader, allowHost = [], embedOrigin = [] } = options;
  checkOptions(paths, options);
  const tokens = { read: secretsIn('READ_TOKEN'), ingest: secretsIn('INGEST_TOKEN'), admin: secretsIn('ADMIN_TOKEN') };
  const proxy = proxyHeader
    ? { header: proxyHeader, addresses: options.proxyAddress ?? ['127.0.0.1', '::1'], admins: options.proxyAdmin ?? [] }
    : undefined;
  const hasTokens = Object.values(tokens).flat().length > 0;
  if (!isLoopback(host) && !hasTokens && !proxy) {
    throw new UserError(
      `Refusing to listen on ${host} without authentication. Set FLAPSCOPE_READ_TOKEN, FLAPSCOPE_INGEST_TOKEN or FLAPSCOPE_ADMIN_TOKEN, or give --proxy-header.`,
    );
  }
  const names = [...allowHost, ...(publicUrl ? [new URL(publicUrl).hostname] : [])].map((name) => name.toLowerCase());
  // Off loopback it has names that it cannot know, and credentials keep a rebinding page out.
  const allowedHosts = !isLoopback(host) && allowHost.length === 0 ? null : names;
  const settings = await settingsOf(options);
  const log = openLog();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const interrupted = interruption();
  interrupted.addEventListener('abort', () => stopping.abort(interrupted.reason));
  await removeAbandonedScratchFolders().catch(() => undefined);

  await withScratchFolder(async (scratch) => {
    // Files that are only looked at are not added to the default store, where one name could mix two clusters.
    const temporary = !lake && paths.length > 0 && !options.data;
    const folder = lake ? null : temporary ? scratch : dataFolder(options.data);
    const embedded = folder ? await EmbeddedStore.open(folder) : null;
    const workspace = new Evaluator(embedded ?? (await openLake(options)), settings);
    const owned = embedded && {
      store: embedded,
      inbox: new LiveQueue(embedded, (cluster, source, problem) =>
        log[problem ? 'warn' : 'info']({ cluster, source }, problem || 'collecting'),
      ),
    };
    let running: Promise<unknown>[] = [];
    try {
      const access = new Access({ tokens, proxy, grantSecret: await grantSecret(folder) });
      const services = {
        workspace,
        owned,
        access,
        version,
        temporary,
        uploadLimit: options.maxUpload * 2 ** 20,
        publicUrl,
      };
      const collected = owned
        ? await collect(paths, options, owned.store, owned.inbox, workspace, log, stopping.signal)
        : null;
      running = collected?.running ?? [];
      const { server, url } = await listen(
        createApp(services, { allowedHosts, embedOrigins: embedOrigin, log }),
        options,
      );
      if (folder)
        await writeFile(addressFile(folder), JSON.stringify({ url })).catch((error: unknown) =>
          log.warn({ err: error }, 'commands on this store will need --server'),
        );
      log.info({ url, store: temporary ? 'temporary' : (lake ?? folder), version }, 'listening');
      await print(`Flapscope is at ${url}${collected?.first ? `/clusters/${collected.first}` : ''}\n`);
      if (!stopping.signal.aborted) await once(stopping.signal, 'abort');
      log.info('draining');
      await drain(server);
    } finally {
      stopping.abort();
      await Promise.allSettled(running);
      await owned?.inbox.idle();
      await workspace.store.close();
      if (folder) await rm(addressFile(folder), { force: true });
    }
  });
}
