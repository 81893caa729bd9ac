// Receives a webhook's batch of audit events. A large one goes into a file, so that its size hardly affects memory.
import { createWriteStream } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../shared/lib/errors';
import { LINE_FEED, peek, type Bytes } from '../read/io/bytes';
import { decodeContent } from './content-encodings';
import { freeBytes } from './free-bytes';
import type { InputFile } from './input-files';
import { withScratchFolder } from './scratch-folder';

const MIB = 2 ** 20;
/** An API server sends 400 events at once. Each may hold an object twice, and etcd takes objects of up to 1.5 MiB. */
export const MAX_BATCH_BYTES = 2048 * MIB;
/** What is assumed of a batch that states no length, and of how much a compressed one grows. */
const ASSUMED_BATCH = { bytes: 8 * MIB, compressionRatio: 20 };
/** One large batch must not make all other senders wait for as long as it takes to arrive. */
const MAX_RESERVED_BYTES = 32 * MIB;
/** A batch without bodies is smaller. A file for each of those would slow a busy server down. */
const MAX_BYTES_IN_MEMORY = 2 * MIB;
/** No single event is this long. */
const LONG_LINE_BYTES = 8 * MIB;
/** A comma before an object. It is never inside a string, since a quote that a letter follows cannot end one. */
const COMMA_BEFORE_OBJECT = /, ?\{"[\w@]/;
/** A part of an event, of an empty EventList, or of any audit record of OpenShift Logging. */
const AUDIT_MARKER = /auditID|"audit\.k8s\.io|"log_type" ?: ?"audit"/;
const MAX_MARKER_LENGTH = 20;

export function estimateAuditBatchBytes(headers: IncomingHttpHeaders): number {
  const growth = headers['content-encoding'] ? ASSUMED_BATCH.compressionRatio : 1;
  return Math.min(Number(headers['content-length'] ?? ASSUMED_BATCH.bytes) * growth, MAX_RESERVED_BYTES);
}

/** The readers accept any format, so a body that is clearly not audit data is refused here, before it is stored. */
async function* requireAuditData(body: Bytes): Bytes {
  let hasMarker = false;
  let text = '';
  for await (const chunk of body) {
    if (!hasMarker) text = text.slice(-MAX_MARKER_LENGTH) + chunk.toString('latin1');
    hasMarker ||= AUDIT_MARKER.test(text);
    yield chunk;
  }
  if (!hasMarker)
    throw new UserError('The body is no audit.k8s.io/v1 EventList and no lines of audit events. Nothing was stored.');
}

/** A whole list comes as one line, and the readers hold a line in memory. They take a list of many lines as well. */
async function* breakLongLines(json: Bytes): AsyncGenerator<Buffer, void> {
  let lineBytes = 0;
  for await (const chunk of json) {
    const breakAt = lineBytes > LONG_LINE_BYTES ? chunk.toString('latin1').search(COMMA_BEFORE_OBJECT) : -1;
    const bytes =
      breakAt < 0 ? chunk : Buffer.concat([chunk.subarray(0, breakAt), Buffer.of(LINE_FEED), chunk.subarray(breakAt)]);
    const lineStart = bytes.lastIndexOf(LINE_FEED) + 1;
    lineBytes = lineStart > 0 ? bytes.length - lineStart : lineBytes + bytes.length;
    yield bytes;
  }
}

/** Calls `use` once the whole body has arrived and is unpacked. Its bytes, or its file, last until `use` has finished. */
export async function withAuditBatch<T>(
  packed: Bytes,
  headers: IncomingHttpHeaders,
  use: (batch: Pick<InputFile, 'data' | 'file' | 'size'>) => Promise<T>,
): Promise<T> {
  const body = breakLongLines(requireAuditData(decodeContent(packed, headers['content-encoding'], MAX_BATCH_BYTES)));
  const [head, all] = await peek(body, MAX_BYTES_IN_MEMORY);
  if (head.length < MAX_BYTES_IN_MEMORY) return use({ data: head, size: head.length }).finally(() => freeBytes(head));
  // The body is closed at the end, since a full disk leaves part of it unread.
  return withScratchFolder(async (folder) => {
    const file = join(folder, 'batch');
    const target = createWriteStream(file);
    await pipeline(all, target);
    return use({ file, size: target.bytesWritten });
  }).finally(() => body.return());
}
