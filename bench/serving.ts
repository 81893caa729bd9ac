// The benchmarks that time a server: the requests of its pages, and its audit webhook.
import { cp } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiServer, Random, type SimulatedRequest } from '../server/demo/simulation';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { buildRatesUpdate } from '../server/store/duplicate-writes';
import { EmbeddedStore } from '../server/store/embedded-store';
import { routeUrl, type RouteName, type UrlParams } from '../shared/api/routes';
import type { Report } from '../shared/domain/report';
import { groupBy } from '../shared/lib/lists';
import { MINUTE, SECOND, toRfc3339, wallClock, type Span } from '../shared/lib/time';
import {
  EVENTS_PER_SECOND,
  MILLION_EVENTS,
  START,
  generateRequests,
  prepareAuditLogs,
  prepareCachedFolder,
} from './data';
import { FLAPSCOPE, percentile95, printResult, runCommand, timeRequest, withServer } from './measure';

/** A quarter of the million events are writes, so this many copies make ten million writes. */
const COPIES = 40;
const COPY_DURATION = Math.ceil((MILLION_EVENTS.events / EVENTS_PER_SECOND) * SECOND);
const STORED_SPAN: Span = { from: START, to: START + COPIES * COPY_DURATION };
const CLUSTER_PAGE_ROUTES: RouteName[] = ['overview', 'rates'];

/** Returns a store with ten million writes. It imports the million events once, and copies them with SQL. */
const prepareLargeStore = (): Promise<string> =>
  prepareCachedFolder('store', async (folder) => {
    const logs = await prepareAuditLogs(MILLION_EVENTS);
    await runCommand(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', logs, '--cluster', 'large', '--data', folder]);
    const store = await EmbeddedStore.open(folder);
    // Each copy gets new times, IDs and resource versions, and new names for the objects that it creates.
    for (let copy = 1; copy < COPIES; copy++) {
      await store.db.query(
        `INSERT INTO writes SELECT * REPLACE (ts + ${copy * COPY_DURATION} AS ts, request + ${copy} AS request, uuid()::VARCHAR AS audit_id,
           (sent_version::BIGINT + ${copy} * 10000000)::VARCHAR AS sent_version, if(verb = 'create', object || '-${copy}', object) AS object)
         FROM writes WHERE ts < ${START + COPY_DURATION}`,
      );
    }
    await store.db.query(buildRatesUpdate(`ts >= ${START + COPY_DURATION}`, 1));
    const newEnd = JSON.stringify({ to: STORED_SPAN.to });
    await store.db.query(`UPDATE facts SET body = json_merge_patch(body, '${newEnd}') WHERE kind = 'coverage'`);
    await store.db.query('DELETE FROM derived');
    await store.close();
  });

/** Picks a window of any position, from a minute long to the whole span, so that no cached response can be used. */
function pickWindow({ from, to }: Span, random: Random): UrlParams {
  const duration = Math.floor(Math.min(to - from, MINUTE * ((to - from) / MINUTE) ** random.next()));
  const start = random.between(from, to - duration);
  return { from: toRfc3339(start), to: toRfc3339(start + duration) };
}

interface Timing {
  route: RouteName;
  milliseconds: number;
}

/** Sends all of a page's requests at once, as a browser does. */
const timePage = (url: string, routes: RouteName[], params: UrlParams): Promise<Timing[]> =>
  Promise.all(routes.map(async (route) => ({ route, milliseconds: await timeRequest(url + routeUrl(route, params)) })));

function showTimings(timings: Timing[], targetMs?: number): void {
  for (const [route, routeTimings] of groupBy(timings, (timing) => timing.route)) {
    const times = routeTimings.map(({ milliseconds }) => milliseconds);
    const label = `${route}: p95 of ${times.length} (slowest ${Math.max(...times).toFixed(0)} ms)`;
    printResult(label, percentile95(times), 'ms', targetMs);
  }
}

export async function benchPages(): Promise<void> {
  await withServer(['--data', await prepareLargeStore()], async ({ url, readMegabytes }) => {
    const random = new Random(5);
    const timeVisits = async (routes: RouteName[], visits: number, params: UrlParams = {}): Promise<Timing[]> => {
      const timings: Timing[] = [];
      for (let visit = 0; visit < visits; visit++) {
        const window = pickWindow(STORED_SPAN, random);
        timings.push(...(await timePage(url, routes, { cluster: 'large', ...params, ...window })));
      }
      return timings;
    };
    const reportUrl = url + routeUrl('report', { cluster: 'large' });
    printResult('the first request after the start', await timeRequest(reportUrl), 'ms');
    printResult('stored', ((await (await fetch(reportUrl)).json()) as Report).writes, 'writes');
    showTimings(await timeVisits(CLUSTER_PAGE_ROUTES, 100), 200);
    console.log('  With heartbeats shown:');
    showTimings(await timeVisits(CLUSTER_PAGE_ROUTES, 40, { heartbeats: 'true' }), 200);
    console.log('  Other pages:');
    showTimings(await timeVisits(['writes'], 20));
    showTimings(await timeVisits(['object'], 20, { key: 'deployments.apps/shop/web' }));
    printResult('server memory', await readMegabytes(), 'MB');
  });
}

export function benchPagesDuringImport(): Promise<void> {
  return withScratchFolder(async (storeFolder) => {
    await cp(await prepareLargeStore(), storeFolder, { recursive: true });
    const logs = await prepareAuditLogs(MILLION_EVENTS);
    await withServer(['--data', storeFolder], async ({ url }) => {
      // The first request analyses the whole cluster, which this benchmark does not measure.
      await timePage(url, CLUSTER_PAGE_ROUTES, { cluster: 'large' });
      const random = new Random(6);
      const timings: Timing[] = [];
      const state = { importing: true };
      const importLogs = async (): Promise<void> => {
        for (const cluster of ['one', 'two', 'three'])
          await runCommand(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', logs, '--cluster', cluster, '--server', url]);
      };
      const imported = importLogs().finally(() => (state.importing = false));
      while (state.importing) {
        const window = pickWindow(STORED_SPAN, random);
        timings.push(...(await timePage(url, CLUSTER_PAGE_ROUTES, { cluster: 'large', ...window })));
        await sleep(100);
      }
      await imported;
      showTimings(timings, 500);
    });
  });
}

const WEBHOOK_LOAD = { eventsPerSecond: 20_000, batchSize: 400, senders: 32, viewers: 10, meanPauseMs: 2000 };
/** Sending stops at this multiple of the planned duration, so a server that falls far behind is not waited for. */
const MAX_OVERRUN_RATIO = 1.05;
const BATCH_TEMPLATES = 250;

/**
 * Returns a function that gives the batch with a given index, in the form that an API server posts.
 * Generating every batch would occupy a core, so it reuses templates and overwrites their IDs, versions and times.
 */
function createBatchSource(): (index: number) => Buffer | undefined {
  const apiServer = new ApiServer(new Random(7));
  const requests = generateRequests(Infinity);
  // The four zeros make room for the number that is written over the start of each resource version.
  const nextEvent = (): string =>
    apiServer
      .log(requests.next().value as SimulatedRequest)
      .replace('"kind":"Event","apiVersion":"audit.k8s.io/v1",', '')
      .replace('"resourceVersion":"', '$&0000');
  const templates = Array.from({ length: BATCH_TEMPLATES }, () => {
    const items = Array.from({ length: WEBHOOK_LOAD.batchSize }, nextEvent).join(',');
    const text = `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[${items}]}\n`;
    const findEnds = (pattern: RegExp): number[] =>
      Array.from(text.matchAll(pattern), (match) => match.index + match[0].length);
    const idOffsets = findEnds(/"(?:auditID|resourceVersion)":"/g);
    return { bytes: Buffer.from(text), idOffsets, timeOffsets: findEnds(/Timestamp":"/g) };
  });
  return (index) => {
    const template = templates[index % templates.length];
    if (!template) return undefined;
    const { bytes, idOffsets, timeOffsets } = template;
    const fourDigitPrefix = Buffer.from(String(1000 + Math.floor(index / templates.length)));
    const nowWithoutZone = Buffer.from(new Date().toISOString().slice(0, -1));
    for (const offset of idOffsets) bytes.set(fourDigitPrefix, offset);
    for (const offset of timeOffsets) bytes.set(nowWithoutZone, offset);
    return bytes;
  };
}

/** Posts audit events at a fixed rate while simulated viewers open the cluster page. */
export function benchWebhook(seconds: number): Promise<void> {
  const { eventsPerSecond, batchSize, senders, viewers, meanPauseMs } = WEBHOOK_LOAD;
  const getBatch = createBatchSource();
  const batchCount = (seconds * eventsPerSecond) / batchSize;
  const durationMs = seconds * 1000;
  return withScratchFolder((storeFolder) =>
    withServer(['--data', storeFolder], async ({ url, readMegabytes }) => {
      const webhookUrl = url + routeUrl('audit', { cluster: 'live' });
      const postBatch = (index: number): Promise<number> => timeRequest(webhookUrl, getBatch(index));
      // The first batch creates the cluster, and is not timed.
      await postBatch(0);
      const startMs = performance.now();
      const from = wallClock();
      const ackTimesMs: number[] = [];
      const memorySamples: number[] = [];
      const pageTimings: Timing[] = [];
      const state = { nextBatch: 1, sending: true };
      const sendBatches = async (): Promise<void> => {
        while (state.nextBatch <= batchCount && performance.now() < startMs + durationMs * MAX_OVERRUN_RATIO) {
          const index = state.nextBatch++;
          await sleep(Math.max(0, startMs + (index / batchCount) * durationMs - performance.now()));
          ackTimesMs.push(await postBatch(index));
        }
      };
      const viewPages = async (viewer: number): Promise<void> => {
        const random = new Random(viewer);
        while (true) {
          await sleep(random.between(0, 2 * meanPauseMs));
          if (!state.sending) return;
          const window = viewer % 2 ? pickWindow({ from, to: wallClock() }, random) : {};
          pageTimings.push(...(await timePage(url, CLUSTER_PAGE_ROUTES, { cluster: 'live', ...window })));
        }
      };
      const sampleMemory = async (): Promise<void> => {
        while (true) {
          await sleep(1000);
          if (!state.sending) return;
          memorySamples.push(await readMegabytes());
        }
      };
      const backgroundTasks = [sampleMemory(), ...Array.from({ length: viewers }, (_, viewer) => viewPages(viewer))];
      await Promise.all(Array.from({ length: senders }, sendBatches)).finally(() => (state.sending = false));
      const elapsedSeconds = (performance.now() - startMs) / 1000;
      await Promise.all(backgroundTasks);

      const { inputs } = (await (await fetch(url + routeUrl('report', { cluster: 'live' }))).json()) as Report;
      const timedEvents = ackTimesMs.length * batchSize;
      printResult(
        `acknowledged, of ${eventsPerSecond} offered, for ${seconds} s`,
        timedEvents / elapsedSeconds,
        'events/s',
      );
      printResult('behind at the end', elapsedSeconds - (ackTimesMs.length / batchCount) * seconds, 's', 2);
      printResult('acknowledged but not stored', batchSize + timedEvents - (inputs[0]?.records ?? 0), 'events', 0);
      printResult('acknowledgement: p95', percentile95(ackTimesMs), 'ms');
      showTimings(pageTimings);
      const fifths = groupBy(memorySamples.entries(), ([index]) => Math.floor((index * 5) / memorySamples.length));
      for (const [fifth, samples] of fifths)
        printResult(`peak memory in fifth ${fifth + 1} of the run`, Math.max(...samples.map(([, size]) => size)), 'MB');
    }),
  );
}
