// Follows an audit log through rotation, as `tail -F` does. It starts at the first line; the store drops duplicates.
import { open, stat, type FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { findAuditBatchProblem, type LiveQueue } from '../live-queue';

const POLL_MS = 300;
/** This exceeds the longest audit line. A longer line is passed on in parts, which are reported as unreadable. */
const MAX_READ_BYTES = 8 * 1024 * 1024;
const HEAD_BYTES = 256;
const LINE_FEED = 0x0a;

interface OpenLog {
  handle: FileHandle;
  /** How many bytes have been stored, and how many lines those are. */
  offset: number;
  lineCount: number;
  /** The file's first bytes. If they change, it was truncated and has been written again. */
  head: Buffer;
}

/** Returns the next whole lines, or the unfinished last one of a complete file. It rewinds a log that was truncated. */
async function readNewLines(log: OpenLog, buffer: Buffer, isComplete: boolean): Promise<Buffer> {
  const readBytes = async (offset: number, length: number): Promise<Buffer> =>
    buffer.subarray(0, (await log.handle.read(buffer, 0, length, offset)).bytesRead);
  const head = Buffer.from(await readBytes(0, HEAD_BYTES));
  const headChanged = !head.subarray(0, log.head.length).equals(log.head);
  if (headChanged || (await log.handle.stat()).size < log.offset) Object.assign(log, { offset: 0, lineCount: 0 });
  log.head = head;
  const bytes = await readBytes(log.offset, MAX_READ_BYTES);
  const wholeLinesEnd = bytes.lastIndexOf(LINE_FEED) + 1;
  const takeUnfinishedLine = wholeLinesEnd === 0 && (isComplete || bytes.length === MAX_READ_BYTES);
  return Buffer.from(takeUnfinishedLine ? bytes : bytes.subarray(0, wholeLinesEnd));
}

/** Lines that the store refused would be refused again, so they are skipped. Any other error leads to a retry. */
function describeRefusalOrRethrow(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
}

export async function followAuditLog(path: string, cluster: string, liveQueue: LiveQueue, stop: AbortSignal) {
  const collector = `follow ${path}`;
  const buffer = Buffer.allocUnsafe(MAX_READ_BYTES);
  let log: OpenLog | null = null;
  let problem = '';
  while (!stop.aborted) {
    try {
      log ??= { handle: await open(path), offset: 0, lineCount: 0, head: Buffer.alloc(0) };
      const [fileAtPath, openFile] = await Promise.all([stat(path).catch(() => null), log.handle.stat()]);
      // The writer may still append to the old file until it has written to the new one.
      const wasRotated = fileAtPath !== null && fileAtPath.ino !== openFile.ino && fileAtPath.size > 0;
      const data = await readNewLines(log, buffer, wasRotated);
      if (data.length > 0) {
        const stored = liveQueue.enqueue(cluster, { path, data, linesBefore: log.lineCount });
        problem = await stored.then(findAuditBatchProblem, describeRefusalOrRethrow);
        // The offset advances only now that the lines are durable.
        log.offset += data.length;
        for (let end = data.indexOf(LINE_FEED); end >= 0; end = data.indexOf(LINE_FEED, end + 1)) log.lineCount += 1;
      }
      liveQueue.reportStatus(cluster, collector, problem);
      if (data.length > 0) continue;
      if (wasRotated) {
        await log.handle.close();
        log = null;
        continue;
      }
    } catch (error) {
      liveQueue.reportStatus(cluster, collector, errorMessage(error));
    }
    await sleep(POLL_MS, undefined, { signal: stop }).catch(() => undefined);
  }
  await log?.handle.close();
}
