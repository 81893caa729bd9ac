// Measures how long the sender of a request's body has been silent.
import type { IncomingMessage } from 'node:http';

const SAMPLE_PERIOD_MS = 1000;

/**
 * Returns a function that says for how long the server has been waiting for the next byte. The time for which the
 * server itself is too busy to read does not count, which is why samples are counted and no clock is read.
 */
export function watchSenderSilence(request: IncomingMessage): () => number {
  const { socket } = request;
  let { bytesRead } = socket;
  let silentMs = 0;
  const isWaiting = (): boolean => !request.complete && !socket.isPaused() && socket.bytesRead === bytesRead;
  const timer = setInterval(() => {
    silentMs = isWaiting() ? silentMs + SAMPLE_PERIOD_MS : 0;
    bytesRead = socket.bytesRead;
    if (request.complete || socket.destroyed) clearInterval(timer);
  }, SAMPLE_PERIOD_MS).unref();
  return () => (isWaiting() ? silentMs : 0);
}
