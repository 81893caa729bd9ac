// The benchmark of the audit webhook under a steady load.
import { chunk } from 'es-toolkit';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiServer, Random, type SimulatedRequest } from '../server/demo/simulation';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { routeUrl } from '../shared/api/routes';
import type { Report } from '../shared/domain/report';
import { wallClock } from '../shared/lib/time';
import { generateRequests } from './data';
import { findPercentile, printResult, timeRequest, withServer } from './measure';
import {
  CLUSTER_PAGE_ROUTES,
  pickWindow,
  showTimings,
  timePage,
  whileProbingHealth,
  type Timing,
} from './page-requests';

const WEBHOOK_LOAD = { eventsPerSecond: 20_000, batchSize: 400, senders: 32, viewers: 10, meanPauseMs: 2000 };
/** Sending stops at this multiple of the planned duration, so a server that falls far behind is not waited for. */
const MAX_OVERRUN_RATIO = 1.05;
const BATCH_TEMPLATES = 250;
const RUN_PARTS = 6;
const MEMORY_TARGET_MB = 800;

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

/** Shows whether memory levels off, by its peak in each part of the run. */
function showMemory(samples: readonly number[]): void {
  for (const [index, part] of chunk(samples, Math.ceil(samples.length / RUN_PARTS)).entries())
    printResult(`peak memory in part ${index + 1} of the run`, Math.max(...part), 'MB', MEMORY_TARGET_MB);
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
      const state = { nextBatch: 1, sending: true, timingsInFirstPart: 0 };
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
          if (performance.now() - startMs < durationMs / RUN_PARTS) state.timingsInFirstPart = pageTimings.length;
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
      const elapsedSeconds = await whileProbingHealth(url, async () => {
        await Promise.all(Array.from({ length: senders }, sendBatches)).finally(() => (state.sending = false));
        return (performance.now() - startMs) / 1000;
      });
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
      printResult('acknowledgement: p95', findPercentile(ackTimesMs, 95), 'ms');
      showTimings(pageTimings);
      console.log('  of those, the pages in part 1 of the run:');
      showTimings(pageTimings.slice(0, state.timingsInFirstPart));
      showMemory(memorySamples);
    }),
  );
}
