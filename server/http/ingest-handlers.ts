// The handlers that add data: file imports, the audit webhook and the demo.
import { pick } from 'es-toolkit';
import type { Response } from 'express';
import type { ImportProgress } from '../../shared/api/import-responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { formatCount } from '../../shared/format/values';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { importDemo } from '../ingest/import-demo';
import { importFiles } from '../ingest/import-files';
import { findAuditBatchProblem, hasOnlySetAside } from '../ingest/live-queue';
import { withScratchFolder } from '../ingest/scratch-folder';
import type { Handlers, Services } from './handler-types';
import { estimateAuditBatchBytes, receiveAuditBatch, receiveFiles } from './request-bodies';
import { requireWritable } from './serve-api';

const MAX_CONCURRENT_IMPORTS = 4;
const PROGRESS_PERIOD_MS = 200;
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
  const { evaluator, maxUploadBytes } = services;
  let runningImports = 0;
  return {
    async import({ cluster, query, request, response, signal }) {
      const { store } = requireWritable(services);
      const labels = parseLabels([query.label ?? []].flat());
      checkClusterName(cluster);
      if (runningImports >= MAX_CONCURRENT_IMPORTS)
        throw new UserError(`${MAX_CONCURRENT_IMPORTS} imports are running. Try again when one has ended.`, 429);
      const isStreamed = request.headers.accept?.includes(NDJSON);
      const onProgress = isStreamed ? createProgressWriter(response) : undefined;
      runningImports += 1;
      const result = await withScratchFolder(async (folder) => {
        const inputFiles = await receiveFiles(request, folder, maxUploadBytes, query.name || 'upload');
        return importFiles(store, cluster, inputFiles, {
          labels,
          ...pick(query, ['at', 'capturedAt']),
          signal,
          onProgress,
        });
      }).finally(() => (runningImports -= 1));
      onProgress?.({ step: 'judging', done: 0, total: 0 });
      for (const { name } of result.clusters) await evaluator.refreshSummary(name);
      return isStreamed ? void response.end(`${JSON.stringify({ result })}\n`) : result;
    },

    async audit({ cluster, request }) {
      const { store, liveQueue } = requireWritable(services);
      checkClusterName(cluster);
      // Space is reserved before the body is read, so that many senders at once cannot fill the memory.
      const endReservation = liveQueue.reserve(estimateAuditBatchBytes(request));
      const data = await receiveAuditBatch(request.setTimeout(SENDER_TIMEOUT_MS)).finally(endReservation);
      const summary = await liveQueue.enqueue(cluster, { path: 'webhook', data }).catch((error: unknown) => {
        liveQueue.reportStatus(cluster, 'webhook', `A batch was not stored: ${errorMessage(error)}`);
        throw error;
      });
      const records = summary?.records ?? 0;
      const problem = findAuditBatchProblem(summary);
      if (!problem || (await store.findCluster(cluster))) liveQueue.reportStatus(cluster, 'webhook', problem);
      // A sender would send a refused batch again, and its events from the future would only be set aside again.
      if (problem && !hasOnlySetAside(summary))
        throw new UserError(`${problem}. ${formatCount(records, 'readable event')} stored.`);
      return { records };
    },

    demo: async () => ({ cluster: await importDemo(requireWritable(services).store, evaluator) }),
  } satisfies Partial<Handlers>;
}
