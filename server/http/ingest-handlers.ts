// The routes that take data in, or change what is stored.
import type { Request } from 'express';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { formatCount } from '../../shared/format/words';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DAY, toRfc3339, wallClock } from '../../shared/lib/time';
import { importDemo } from '../ingest/import-demo';
import { importFiles, type ImportProgress } from '../ingest/import-files';
import { findAuditBatchProblem } from '../ingest/live-queue';
import { withScratchFolder } from '../ingest/scratch-folder';
import { restoreBackup, writeBackup } from '../store/backup';
import { addPin, removePin, updateNameAndLabels } from '../store/cluster-edits';
import type { Handlers, Services } from './call';
import { receiveBytes, receiveFiles } from './uploads';

const LARGEST_BATCH = 32 << 20;
/** A sender that has fallen silent must not keep its room in the backlog. */
const SILENT_SENDER_MS = 60_000;
const MOST_IMPORTS = 4;
const GRANT = { usual: 7 * DAY, longest: 90 * DAY };
const PROGRESS_MS = 200;
const NDJSON = 'application/x-ndjson';

const OK = { ok: true } as const;

/** The readers take any format. What is plainly no audit data is refused here, before it becomes live history. */
async function receiveBatch(request: Request): Promise<Buffer> {
  let data = await receiveBytes(request, LARGEST_BATCH);
  if (request.headers['content-encoding'] === 'gzip') {
    data = await promisify(gunzip)(data, { maxOutputLength: LARGEST_BATCH }).catch((error: unknown) => {
      const status = error instanceof RangeError ? 413 : 400;
      throw new UserError(`The body cannot be unpacked: ${errorMessage(error)}. Nothing was stored.`, status);
    });
  }
  if (data.includes('auditID') || data.includes('"audit.k8s.io')) return data;
  throw new UserError('The body is no audit.k8s.io/v1 EventList and no lines of audit events. Nothing was stored.');
}

export function changeHandlers(
  services: Services,
): Handlers<'import' | 'audit' | 'demo' | 'pin' | 'grant' | 'unpin' | 'update' | 'delete' | 'backup' | 'restore'> {
  const { workspace, access, uploadLimit } = services;
  const owned = (): NonNullable<Services['owned']> => {
    if (!services.owned)
      throw new UserError('This server only reads a lake. Add to it with: flapscope import --lake', 405);
    return services.owned;
  };
  let importing = 0;

  return {
    async import({ cluster, query, request, response, signal }) {
      const { store } = owned();
      const labels = parseLabels([query.label ?? []].flat());
      checkClusterName(cluster);
      if (importing >= MOST_IMPORTS)
        throw new UserError(`${MOST_IMPORTS} imports are running. Try again when one has ended.`, 429);
      const streamed = request.headers.accept?.includes(NDJSON);
      let told = { time: 0, step: '' };
      const onProgress = (progress: ImportProgress): void => {
        if (!streamed || (progress.step === told.step && Date.now() - told.time < PROGRESS_MS)) return;
        told = { time: Date.now(), step: progress.step };
        if (!response.headersSent) response.type(NDJSON).set('Cache-Control', 'no-transform');
        response.write(`${JSON.stringify({ progress })}\n`);
      };
      importing += 1;
      const result = await withScratchFolder(async (scratch) => {
        const sources = await receiveFiles(request, scratch, uploadLimit, query.name || 'upload');
        return importFiles(store, cluster, sources, { labels, at: query.at, signal, onProgress });
      }).finally(() => (importing -= 1));
      onProgress({ step: 'judging', done: 0, total: 0 });
      await workspace.refreshSummary(cluster);
      return streamed ? void response.end(`${JSON.stringify({ result })}\n`) : result;
    },

    async audit({ cluster, request }) {
      const { inbox, store } = owned();
      checkClusterName(cluster);
      // Room is taken before the body is read, so that many senders at once cannot fill the memory.
      const { 'content-length': length = LARGEST_BATCH / 4, 'content-encoding': encoding } = request.headers;
      const release = inbox.reserve(Math.min(Number(length) * (encoding ? 20 : 1), LARGEST_BATCH));
      const data = await receiveBatch(request.setTimeout(SILENT_SENDER_MS)).finally(release);
      const input = await inbox.enqueue(cluster, { path: 'webhook', data }).catch((error: unknown) => {
        inbox.reportStatus(cluster, 'webhook', `A batch was not stored: ${errorMessage(error)}`);
        throw error;
      });
      const fault = findAuditBatchProblem(input);
      if (!fault || (await store.findCluster(cluster))) inbox.reportStatus(cluster, 'webhook', fault);
      if (fault) throw new UserError(`${fault}. ${formatCount(input?.records ?? 0, 'readable event')} stored.`);
      return { records: input?.records ?? 0 };
    },

    demo: async () => ({ cluster: await importDemo(owned().store, workspace) }),

    pin: ({ cluster, body }) => addPin(owned().store, cluster, body),

    async grant({ cluster, body: { from, to, expiresIn = GRANT.usual } }) {
      if (from === undefined || to === undefined || from > to)
        throw new UserError('A grant needs "from" and "to", in that order.');
      if (expiresIn > GRANT.longest) throw new UserError(`A grant lasts at most ${GRANT.longest / DAY} days.`);
      const { key, created } = await workspace.cluster(cluster);
      const expires = wallClock() + expiresIn;
      return { grant: access.sign({ cluster: key, created, from, to, expires }), expires: toRfc3339(expires) };
    },

    unpin: ({ cluster, param }) => removePin(owned().store, cluster, param('id')).then(() => OK),

    update: ({ cluster, body }) => updateNameAndLabels(owned().store, cluster, body).then(() => OK),

    async delete({ cluster }) {
      const { store, inbox } = owned();
      const { key, names } = await workspace.cluster(cluster);
      await store.deleteCluster(key);
      inbox.markDataRemoved(names);
      return OK;
    },

    backup: ({ response }) =>
      withScratchFolder(async (scratch) => {
        const file = join(scratch, 'backup.duckdb');
        await writeBackup(owned().store, file);
        await pipeline(createReadStream(file), response.attachment('flapscope-backup.duckdb'));
      }),

    restore: ({ request }) =>
      withScratchFolder(async (scratch) => {
        const { store, inbox } = owned();
        const [upload] = await receiveFiles(request, scratch, uploadLimit, 'backup');
        await restoreBackup(store, upload?.file ?? '');
        inbox.markDataRemoved();
        return OK;
      }),
  };
}
