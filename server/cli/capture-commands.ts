// The `capture` commands, which list a stored cluster's captures, correct the time of one, and remove one.
import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { capturesSchema } from '../../shared/api/overview-responses';
import type { CaptureSummary } from '../../shared/domain/report';
import { formatTime } from '../../shared/format/times';
import { toRfc3339OrNull } from '../../shared/lib/time';
import { Evaluator } from '../evaluate/evaluator';
import { formatCaptureLines } from '../export/text-report';
import { whileJudging } from '../ingest/interrupts';
import { removeCapture, setCaptureTime } from '../store/captures/capture-edits';
import { withExistingStore } from './backup-commands';
import { callServer } from './server-client';
import type { StoreOptions } from './store-or-server';
import { print } from './terminal-output';

export type CaptureOptions = StoreOptions & { cluster: string; format?: 'text' | 'json' };

export async function runListCaptures(options: CaptureOptions): Promise<void> {
  const { cluster, format } = options;
  const printCaptures = (captures: CaptureSummary[]) =>
    print(
      format === 'json'
        ? `${JSON.stringify(captures, null, 2)}\n`
        : `${formatCaptureLines(captures).join('\n') || 'There are no captures.'}\n`,
    );
  await withExistingStore(
    options,
    async (store) =>
      printCaptures((await whileJudging(() => new Evaluator(store).analyse(cluster, {}, true))).captureSummaries),
    async (url) => printCaptures(capturesSchema.parse(await json(await callServer(url, 'captures', { cluster })))),
  );
}

/** A null time takes a correction back. */
export async function runSetCaptureTime(id: string, at: number | null, options: CaptureOptions): Promise<void> {
  const { cluster } = options;
  const request = {
    body: Readable.from([JSON.stringify({ time: toRfc3339OrNull(at) })]),
    headers: { 'content-type': 'application/json' },
  };
  await withExistingStore(
    options,
    (store) => setCaptureTime(store, cluster, id, at),
    async (url) => text(await callServer(url, 'setCaptureTime', { cluster, id }, request)),
  );
  await print(
    `Capture ${id} of ${cluster} ${at === null ? 'has its own time again' : `is now dated ${formatTime(at)}`}.\n`,
  );
}

export async function runRemoveCapture(id: string, options: CaptureOptions): Promise<void> {
  const { cluster } = options;
  await withExistingStore(
    options,
    (store) => removeCapture(store, cluster, id),
    async (url) => text(await callServer(url, 'removeCapture', { cluster, id })),
  );
  await print(`Removed capture ${id} from ${cluster}.\n`);
}
