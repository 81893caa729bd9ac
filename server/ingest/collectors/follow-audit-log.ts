// Follows an audit log through rotation, as `tail -F` does, from its first line: what is stored already is dropped.
import { open, stat, type FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { findAuditBatchProblem, type LiveQueue } from '../live-queue';

const POLL_MS = 300;
/** Above the longest audit line; a longer one is passed on in parts and reported as unreadable. */
const READ_SIZE = 8 << 20;
const HEAD = 256;

interface Position {
  handle: FileHandle;
  offset: number;
  lines: number;
  /** The file's first bytes. If they change, it was emptied and has been written again. */
  head: Buffer;
}

export async function followAuditLog(
  path: string,
  cluster: string,
  inbox: LiveQueue,
  stop: AbortSignal,
): Promise<void> {
  const name = `follow ${path}`;
  let fault = '';
  const buffer = Buffer.allocUnsafe(READ_SIZE);

  /** Stores the whole lines that are new. The position moves only once they are durable. */
  const advance = async (at: Position, final: boolean): Promise<boolean> => {
    const head = buffer.subarray(0, (await at.handle.read(buffer, 0, HEAD, 0)).bytesRead);
    if (!head.subarray(0, at.head.length).equals(at.head) || (await at.handle.stat()).size < at.offset)
      Object.assign(at, { offset: 0, lines: 0 });
    at.head = Buffer.from(head);
    const read = buffer.subarray(0, (await at.handle.read(buffer, 0, READ_SIZE, at.offset)).bytesRead);
    const data = Buffer.from(
      read.subarray(0, read.lastIndexOf(10) + 1 || (final || read.length === READ_SIZE ? read.length : 0)),
    );
    if (data.length === 0) return false;
    fault = await inbox
      .enqueue(cluster, { path, data, linesBefore: at.lines })
      .then(findAuditBatchProblem, (error: unknown) => {
        // Lines that are refused would be refused for ever; a store that fails may recover.
        if (error instanceof UserError) return error.message;
        throw error;
      });
    at.offset += data.length;
    for (let index = data.indexOf(10); index >= 0; index = data.indexOf(10, index + 1)) at.lines += 1;
    return true;
  };

  let position: Position | null = null;
  while (!stop.aborted) {
    try {
      position ??= { handle: await open(path), offset: 0, lines: 0, head: Buffer.alloc(0) };
      const [named, held] = await Promise.all([stat(path).catch(() => null), position.handle.stat()]);
      // The writer may still add to the old file until it has begun the new one.
      const rotated = named !== null && named.ino !== held.ino && named.size > 0;
      const moved = await advance(position, rotated);
      inbox.reportStatus(cluster, name, fault);
      if (moved) continue;
      if (rotated) {
        await position.handle.close();
        position = null;
        continue;
      }
    } catch (error) {
      inbox.reportStatus(cluster, name, errorMessage(error));
    }
    await sleep(POLL_MS, undefined, { signal: stop }).catch(() => undefined);
  }
  await position?.handle.close();
}
