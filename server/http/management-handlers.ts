// The handlers that manage the store: pins, grants, captures, known issues, renaming, deletion, backup and restore.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../shared/lib/errors';
import { DAY, toRfc3339, wallClock } from '../../shared/lib/time';
import { describeKnownIssue } from '../evaluate/known-issues';
import { checkedKnownIssueSchema } from '../evaluate/settings-files';
import { withScratchFolder } from '../ingest/scratch-folder';
import { restoreBackup, writeBackup } from '../store/backup';
import { removeCapture, setCaptureTime } from '../store/captures/capture-edits';
import { addPin, removePin, updateNameAndLabels } from '../store/cluster-edits';
import { addStoredIssue, removeStoredIssue } from '../store/known-issue-rows';
import { requireCluster } from '../store/require-cluster';
import type { Handlers, Services } from './handler-types';
import { receiveFiles } from './request-bodies';
import { requireWritable, validate } from './serve-api';

const DEFAULT_GRANT_LIFETIME = 7 * DAY;
const MAX_GRANT_LIFETIME = 90 * DAY;
const KNOWN_ISSUES_ADVICE = 'To change its known issues, edit the file of --known-issues and restart it.';
const OK = { ok: true } as const;

export function createManagementHandlers(services: Services) {
  const { access, maxUploadBytes } = services;
  const writableStore = () => requireWritable(services).store;
  return {
    pin: ({ cluster, body }) => addPin(writableStore(), cluster, body),
    unpin: ({ cluster, pathParam }) => removePin(writableStore(), cluster, pathParam('id')).then(() => OK),
    update: ({ cluster, body }) => updateNameAndLabels(writableStore(), cluster, body).then(() => OK),

    setCaptureTime: ({ cluster, pathParam, body }) =>
      setCaptureTime(writableStore(), cluster, pathParam('id'), body.time).then(() => OK),

    async removeCapture({ cluster, pathParam }) {
      const { store, liveQueue } = requireWritable(services);
      await removeCapture(store, cluster, pathParam('id'));
      liveQueue.markDataRemoved();
      return OK;
    },

    async grant({ cluster, body: { from, to, expiresIn = DEFAULT_GRANT_LIFETIME } }) {
      if (from === undefined || to === undefined || from > to)
        throw new UserError('A grant needs "from" and "to", in that order.');
      if (expiresIn > MAX_GRANT_LIFETIME)
        throw new UserError(`A grant lasts at most ${MAX_GRANT_LIFETIME / DAY} days.`);
      const { key, created } = await requireCluster(services.store, cluster);
      const expires = wallClock() + expiresIn;
      return { grant: access.signGrant({ cluster: key, created, from, to, expires }), expires: toRfc3339(expires) };
    },

    async addKnownIssue({ body }) {
      const { store } = requireWritable(services, KNOWN_ISSUES_ADVICE);
      return describeKnownIssue(await addStoredIssue(store, validate(checkedKnownIssueSchema, body)));
    },

    removeKnownIssue: ({ pathParam }) =>
      removeStoredIssue(requireWritable(services, KNOWN_ISSUES_ADVICE).store, pathParam('id')).then(() => OK),

    async delete({ cluster }) {
      const { store, liveQueue } = requireWritable(services);
      const { key, names } = await requireCluster(store, cluster);
      await store.deleteCluster(key);
      liveQueue.markDataRemoved(names);
      return OK;
    },

    backup: ({ response }) =>
      withScratchFolder(async (folder) => {
        const file = join(folder, 'backup.duckdb');
        await writeBackup(writableStore(), file);
        await pipeline(createReadStream(file), response.attachment('flapscope-backup.duckdb'));
      }),

    restore: ({ request }) =>
      withScratchFolder(async (folder) => {
        const { store, liveQueue } = requireWritable(services);
        const [upload] = await receiveFiles(request, folder, maxUploadBytes, 'backup');
        await restoreBackup(store, upload?.file ?? '');
        liveQueue.markDataRemoved();
        return OK;
      }),
  } satisfies Partial<Handlers>;
}
