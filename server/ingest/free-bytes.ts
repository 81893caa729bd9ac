// V8 collects unused buffers only once a thread has 64 MB of them. A busy webhook would keep that much in each thread.
import { MessageChannel } from 'node:worker_threads';

/** A buffer that is moved to a closed port is freed at once. Node 20 has no other way to do that. */
const { port1: closedPort } = new MessageChannel();
closedPort.close();

/** Frees bytes that nothing will read again. They are left alone if they may share their buffer with others. */
export function freeBytes(bytes: Uint8Array | undefined): void {
  if (!bytes || bytes.length <= Buffer.poolSize || bytes.length < bytes.buffer.byteLength) return;
  closedPort.postMessage(null, [bytes.buffer as ArrayBuffer]);
}
