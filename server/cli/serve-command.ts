// The `serve` command. It opens the store, starts the collectors, the HTTP server and the scheduled judging, and stops
// them when interrupted.
import { rm, writeFile } from 'node:fs/promises';
import { pino, stdTimeFunctions, type Logger } from 'pino';
import { version } from '../../package.json';
import { UserError } from '../../shared/lib/errors';
import { Access } from '../http/access';
import { AlertSender } from '../http/alerts/alert-sender';
import { JudgingSchedule } from '../http/alerts/judging-schedule';
import { createApp } from '../http/app';
import { JudgingThread } from '../http/judging/judging-thread';
import { CollectorSupervisor } from '../ingest/collectors/supervisor';
import { waitForSignal } from '../ingest/interrupts';
import { LiveQueue } from '../ingest/live-queue';
import { removeAbandonedScratchFolders, withScratchFolder } from '../ingest/scratch-folder';
import { DuckDbLakeEngine } from '../lake/duckdb-engine';
import { listLake } from '../lake/lake-layout';
import { EmbeddedStore } from '../store/embedded-store';
import { explainFullDisk } from '../store/storage-errors';
import { Store } from '../store/store';
import { loadSettings, resolveDataFolder } from './common-options';
import { drainServer, listen } from './http-listener';
import {
  checkAlertmanagerOptions,
  checkServeOptions,
  findProxyWarning,
  listAllowedHosts,
  loadGrantSecret,
  readAuthentication,
  type ServeOptions,
} from './serve-options';
import { startStoreCheck } from './store-check';
import { serverUrlFile } from './store-or-server';
import { print, withProgress } from './terminal-output';

function createLogger(): Logger {
  const level = process.env.FLAPSCOPE_LOG_LEVEL || 'info';
  if (!['debug', 'info', 'warn', 'error', 'silent'].includes(level))
    throw new UserError('FLAPSCOPE_LOG_LEVEL must be debug, info, warn, error or silent.');
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, formatters, timestamp: stdTimeFunctions.isoTime }, process.stderr);
}

async function openWritable(folder: string, log: Logger): Promise<{ store: EmbeddedStore; liveQueue: LiveQueue }> {
  const store = await EmbeddedStore.open(folder);
  const liveQueue = new LiveQueue(store, (cluster, source, problem) =>
    log[problem ? 'warn' : 'info']({ cluster, source }, problem || 'collecting'),
  );
  return { store, liveQueue };
}

async function openLake({ lake = '', trino, trinoCatalog, trinoTimeout }: ServeOptions): Promise<Store> {
  // Listing the lake fails at once if the folder is not a usable one.
  await listLake(lake);
  if (!trino) return new Store(new DuckDbLakeEngine(lake));
  const { TrinoLakeEngine } = await import('../lake/trino-engine');
  return new Store(new TrinoLakeEngine(lake, { url: trino, catalog: trinoCatalog, timeoutSeconds: trinoTimeout }));
}

export async function runServe(paths: string[], options: ServeOptions): Promise<void> {
  const { lake, embedOrigin: embedOrigins = [] } = options;
  const publicUrl = options.publicUrl?.replace(/\/+$/, '');
  checkServeOptions(paths, options);
  await checkAlertmanagerOptions(options);
  const authentication = readAuthentication(options);
  const settings = await loadSettings(options);
  const log = createLogger();
  const stopping = new AbortController();
  await removeAbandonedScratchFolders().catch(() => undefined);

  await withScratchFolder(async (scratch) => {
    // Files that are only being viewed stay out of the default store, where one name could mix two clusters.
    const temporary = paths.length > 0 && !options.data;
    const storeFolder = temporary ? scratch : resolveDataFolder(options.data);
    const folder = lake ? null : storeFolder;
    const writable = folder ? await openWritable(folder, log) : null;
    const store = writable?.store ?? (await openLake(options));
    const judging = new JudgingThread(writable ?? { store }, settings, (err) =>
      log.error({ err }, 'the judging thread has ended, and starts again with the next request'),
    );
    const supervisor =
      writable && new CollectorSupervisor(writable.store, writable.liveQueue, judging, log, stopping.signal);
    const schedule = writable && new JudgingSchedule(writable, judging, log, stopping.signal);
    let scheduleStopped: Promise<void> | undefined;
    try {
      const grantSecret = await explainFullDisk('the store', storeFolder, () => loadGrantSecret(folder));
      const access = new Access({ ...authentication, grantSecret });
      if (writable && !temporary) await startStoreCheck(writable.store, log, stopping.signal);
      const firstCluster = await supervisor?.start(paths, options, withProgress);
      const maxUploadBytes = options.maxUpload * 1024 * 1024;
      const services = { store, judging, writable, schedule, access, version, temporary, maxUploadBytes, publicUrl };
      const app = createApp(services, { allowedHosts: listAllowedHosts(options), embedOrigins, log });
      const { server, url } = await listen(app, options);
      // Until now a signal has ended the process at once, as it does for any other command.
      const interrupted = waitForSignal();
      const logWriteError = (err: unknown) => log.warn({ err }, 'commands on this store will need --server');
      if (folder) await writeFile(serverUrlFile(folder), JSON.stringify({ url })).catch(logWriteError);
      log.info({ url, store: temporary ? 'temporary' : (lake ?? folder), version }, 'listening');
      const proxyWarning = findProxyWarning(options);
      if (proxyWarning) log.warn(proxyWarning);
      const sender =
        writable &&
        options.alertmanager &&
        new AlertSender(options, publicUrl ?? url, writable.liveQueue, stopping.signal);
      if (sender && !publicUrl) log.warn(`Alerts link to ${url}. Give --public-url if people use another address.`);
      scheduleStopped = schedule?.runUntilStopped(sender ?? undefined);
      await print(`Flapscope is at ${url}${firstCluster ? `/clusters/${firstCluster}` : ''}\n`);
      await interrupted;
      stopping.abort();
      log.info('draining');
      await drainServer(server);
    } finally {
      stopping.abort();
      await judging.stop();
      await scheduleStopped;
      await supervisor?.stop();
      await store.close();
      if (folder) await rm(serverUrlFile(folder), { force: true });
    }
  });
}
