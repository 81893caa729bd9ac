// The handlers that add data: file imports, the audit webhook and the demo.
import { once, pick } from 'es-toolkit';
import type { Response } from 'express';
import { importIdSchema, type ImportProgress } from '../../shared/api/import-responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { formatCount } from '../../shared/format/values';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { MAX_BATCH_BYTES, estimateAuditBatchBytes, withAuditBatch } from '../ingest/audit-batches';
import { importDemo } from '../ingest/import-demo';
import { importFiles } from '../ingest/import-files';
import { ImportTracker } from '../ingest/import-tracker';
import { findAuditBatchProblem, hasOnlySetAside } from '../ingest/live-queue';
import { withScratchFolder } from '../ingest/scratch-folder';
import type { Handlers, Services } from './handler-types';
import { createSizeLimiter, receiveFiles, stopReceivingOnAbort } from './request-bodies';
import { watchSenderSilence } from './sender-silence';
import { requireWritable } from './serve-api';

const PROGRESS_PERIOD_MS = 200;
/** The name of the collector, and of the input that its events are from. */
const WEBHOOK = 'webhook';
const NDJSON = 'application/x-ndjson';
/** A webhook sender that has stalled must not keep its reservation in the live queue. */
const SENDER_TIMEOUT_MS = 60_000;

/** Returns a function that streams progress as JSON lines: each new step at once, and the rest once per period. */
function createProgressWriter(response: Response): (progress: ImportProgress) => void {
  let lastWritten = { atMs: 0, step: '' };
  return (progress) => {
    if (progress.step === lastWritten.step && Date.now() - lastWritten.atMs < PROGRESS_PERIOD_MS) return;
    lastWritten = { atMs: Date.now(), step: progress.step };
    if (!response.headersSent) response.type(NDJSON).set('Cache-Control', 'no-transform');
    response.write(`${JSON.stringify({ progress })}\n`);
  };
}

export function createIngestHandlers(services: Services) {
  const { judging, maxUploadBytes } = services;
  const imports = new ImportTracker();
  return {
    async import({ cluster, query, request, response, signal }) {
      const { store } = requireWritable(services);
      const labels = parseLabels([query.label ?? []].flat());
      checkClusterName(cluster);
      const isStreamed = request.headers.accept?.includes(NDJSON);
      const writeProgress = isStreamed ? createProgressWriter(response) : undefined;
      const caller = { signal, onProgress: writeProgress, measureSilenceMs: watchSenderSilence(request) };
      const result = await imports.run(query.id, caller, (controls) =>
        withScratchFolder(async (folder) => {
          stopReceivingOnAbort(request, controls.signal);
          const inputFiles = await receiveFiles(request, folder, maxUploadBytes, query.name || 'upload');
          const options = { labels, ...pick(query, ['at', 'capturedAt', 'target']), ...controls };
          return importFiles(store, cluster, inputFiles, options);
        }),
      );
      writeProgress?.({ step: 'judging', done: 0, total: 0 });
      for (const { name } of result.clusters) await judging.refreshSummary(name);
      return isStreamed ? void response.end(`${JSON.stringify({ result })}\n`) : result;
    },

    importState: async ({ pathParam }) => imports.findState(pathParam('id')),

    async cancelImport({ pathParam }) {
      requireWritable(services);
      const { success, data: id } = importIdSchema.safeParse(pathParam('id'));
      if (!success) throw new UserError('No import can have this ID.');
      return imports.cancel(id);
    },

    async audit({ cluster, request }) {
      const { store, liveQueue } = requireWritable(services);
      checkClusterName(cluster);
      // A refused batch creates no cluster, so it gets no status of a cluster that does not exist.
      const reportStatus = async (problem: string): Promise<void> => {
        if (!problem || (await store.findCluster(cluster))) liveQueue.reportStatus(cluster, WEBHOOK, problem);
      };
      // Space is reserved before the body is read, which limits how many batches arrive at once.
      const endReservation = once(liveQueue.reserve(estimateAuditBatchBytes(request.headers)));
      const receiveAndStore = async () => {
        const body = createSizeLimiter(request, MAX_BATCH_BYTES)(request.setTimeout(SENDER_TIMEOUT_MS));
        return withAuditBatch(body, request.headers, (batch) => {
          // From here on the sender waits for the server, so its silence is no stall.
          request.setTimeout(0);
          endReservation();
          return liveQueue.enqueue(cluster, { path: WEBHOOK, ...batch });
        });
      };
      const summary = await receiveAndStore().catch(async (error: unknown) => {
        endReservation();
        const cause = request.readableAborted ? 'Its sender hung up or fell silent.' : errorMessage(error);
        await reportStatus(`A batch was not stored: ${cause}`);
        throw error;
      });
      const records = summary?.records ?? 0;
      const problem = findAuditBatchProblem(summary);
      await reportStatus(problem);
      // A sender would send a refused batch again, and its events from the future would only be set aside again.
      if (problem && !hasOnlySetAside(summary))
        throw new UserError(`${problem}. ${formatCount(records, 'readable event')} stored.`);
      return { records, nodeAuditRecords: summary?.nodeAuditRecords };
    },

    demo: async () => ({ cluster: await importDemo(requireWritable(services).store, judging) }),
  } satisfies Partial<Handlers>;
}
